/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unit-lookup.c -- decide whether a translation unit is one that was profiled.

   A project compiles everything with the same flags: the profiled program, its
   tools and tests, and the probes of its configure step.  Many of those define
   a main, or another function with a name that the profile has.  They must
   neither get that function's hints nor be told that the profile is stale,
   since -Werror would then stop the build or fail the probe.  */
#include "plugin/correlate/unit-lookup.h"
#include "plugin/correlate/lcs.h"
#include "plugin/correlate/llvm/callsite-match.h"
#include "plugin/source/callsite-signature.h"
#include "profile/support/hash.h"
#include "profile/indexed/lookup.h"

/* Return whether UNIT has a function in common with the one that has SAMPLES,
   or neither has any but main.  */

static bool
shares_functions (const struct mp_unit *unit, const uint64_t *samples)
{
  if (!unit->fingerprint[0] && !samples[0])
    return true;
  for (int ours = 0; ours < MP_FINGERPRINT_LENGTH && samples[ours]; ours++)
    for (int theirs = 0; theirs < MP_FINGERPRINT_LENGTH; theirs++)
      if (samples[ours] == unit->fingerprint[theirs])
        return true;
  return false;
}

/* Return whether FUNCTION is defined in the main file of MATCHER's unit, where
   a header cannot have given it to the profiled program too.  */

static bool
is_in_main_file (const struct mp_matcher *matcher,
                 const struct mp_source_function *function)
{
  return !function->library && !strcmp (function->file, matcher->path);
}

/* Return whether at least half of the calls that the profile lists for the
   functions in MATCHER's main file are still there.  */

static bool
resembles_profile (struct mp_matcher *matcher)
{
  mp_outlined_calls calls = { 0 };
  mp_indices partners = { 0 };
  for (size_t i = 0; i < matcher->functions.length; i++)
    {
      struct mp_source_function *function = matcher->functions.at[i];
      if (function->profiled == MP_NONE
          || !is_in_main_file (matcher, function))
        continue;
      const char *signature
          = mp_profile_function (matcher->profile, function->profiled)
                .signature;
      mp_follow_outline (signature, function, true, &calls);
      for (size_t call = 0; call < calls.length; call++)
        MP_PUSH (partners, calls.at[call].partner);
    }
  size_t kept = 0;
  for (size_t i = 0; i < partners.length; i++)
    kept += partners.at[i] != MP_NONE;
  bool resembles = 2 * kept >= partners.length;
  MP_RELEASE (calls);
  MP_RELEASE (partners);
  return resembles;
}

/* Say that FUNCTION of MATCHER is not the profile's, and stop matching it.  */

static void
disown (struct mp_matcher *matcher, struct mp_source_function *function)
{
  mp_remark (
      matcher->sink, MP_MISSED,
      (struct mp_location){ function->file, function->line, function->column },
      "%s gets no hints, since its calls are not those of the "
      "profiled function of that name",
      function->name);
  function->profiled = MP_NONE;
}

/* LLVM's profiles list no units, and no calls but those on contexts.  Stop
   matching a main in MATCHER's unit that has none of those, if it is the only
   function that the unit shares with the profile.  */

static void
match_llvm_unit (struct mp_matcher *matcher)
{
  struct mp_source_function *shared = NULL;
  for (size_t i = 0; i < matcher->functions.length; i++)
    if (matcher->functions.at[i]->profiled != MP_NONE
        && is_in_main_file (matcher, matcher->functions.at[i]))
      {
        shared = matcher->functions.at[i];
        if (strcmp (shared->name, "main") != 0)
          return;
      }
  if (!shared)
    return;
  mp_indices partners = { 0 };
  size_t kept = 0;
  mp_fit_frames (matcher, shared, &partners);
  for (size_t i = 0; i < partners.length; i++)
    kept += partners.at[i] != MP_NONE;
  if (2 * kept < partners.length)
    disown (matcher, shared);
  MP_RELEASE (partners);
}

bool
mp_match_unit (struct mp_matcher *matcher, const char *path,
               const uint64_t *samples)
{
  if (matcher->from_llvm)
    {
      match_llvm_unit (matcher);
      return matcher->unit_known = true;
    }
  struct mp_span units = mp_find_units (matcher->profile, path);
  bool same_path = false;
  bool related = false;
  bool unchanged = false;
  for (uint32_t i = 0; i < units.count; i++)
    {
      struct mp_unit unit
          = mp_profile_unit (matcher->profile, units.first + i);
      same_path |= !strcmp (unit.path, path);
      related |= shares_functions (&unit, samples);
      unchanged
          |= !memcmp (unit.fingerprint, samples, sizeof unit.fingerprint);
    }

  /* A checkout may have moved, and a file may have been renamed.  */
  bool ours = same_path || resembles_profile (matcher);
  for (size_t i = 0; !ours && i < matcher->functions.length; i++)
    if (matcher->functions.at[i]->profiled != MP_NONE
        && is_in_main_file (matcher, matcher->functions.at[i]))
      disown (matcher, matcher->functions.at[i]);
  matcher->unit_known = same_path || (ours && related);
  matcher->functions_changed = matcher->unit_known && !unchanged;
  return matcher->unit_known;
}

/* Add to NAMES the callee hash of each name by which other units call
   FUNCTION, with its index.  */

static void
add_names (struct mp_map *names, const struct mp_source_function *function)
{
  mp_map_intern (names, mp_callee_hash (function->name), function->index);
  for (char digit = '1'; function->structor && digit <= '2'; digit++)
    {
      char *variant = mp_structor_name (function->name, digit);
      mp_map_intern (names, mp_callee_hash (variant), function->index);
      free (variant);
    }
}

const struct mp_source_function *
mp_find_uninstrumented_callee (struct mp_matcher *matcher)
{
  struct mp_profile *profile = matcher->profile;
  struct mp_map names = { 0 };
  for (size_t i = 0; i < matcher->functions.length; i++)
    {
      const struct mp_source_function *function = matcher->functions.at[i];
      if (!function->local && is_in_main_file (matcher, function)
          && !mp_find_functions (profile, mp_guid (function->name)).count
          && !mp_find_allocation_function (function->name))
        add_names (&names, function);
    }

  mp_outlined_calls calls = { 0 };
  uint32_t found = MP_NONE;
  for (uint32_t caller = 0;
       names.count && found == MP_NONE
       && caller < mp_profile_count (profile, MP_FUNCTIONS);
       caller++)
    {
      mp_parse_outline (mp_profile_function (profile, caller).signature,
                        &calls);
      for (size_t i = 0; i < calls.length && found == MP_NONE; i++)
        if (mp_map_find (&names, calls.at[i].callee) != MP_NONE
            && mp_find_frame (profile, caller, calls.at[i].line_offset,
                              calls.at[i].column)
                   != MP_NONE)
          found = mp_map_find (&names, calls.at[i].callee);
    }
  MP_RELEASE (calls);
  mp_map_release (&names);
  return found == MP_NONE ? NULL : matcher->functions.at[found];
}

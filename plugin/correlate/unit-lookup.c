/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unit-lookup.c -- decide whether a translation unit is one that was profiled.

   A project compiles everything with the same flags: the profiled program, its
   tools and tests, and the probes of its configure step.  Many of those define
   a main, or another function with a name that the profile has.  They must
   neither get that function's hints nor be told that the profile is stale,
   since -Werror would then stop the build or fail the probe.  */
#include "plugin/correlate/unit-lookup.h"
#include "profile/support/hash.h"
#include "profile/indexed/lookup.h"
#include "plugin/correlate/stale-match.h"
#include "plugin/source/known-allocators.h"
#include "plugin/source/symbol-names.h"

/* Return whether UNIT has a function in common with the one that has
   FINGERPRINT, or neither has any but main.  */

static bool
shares_functions (const struct mp_unit *unit, const uint64_t *fingerprint)
{
  if (!unit->fingerprint[0] && !fingerprint[0])
    return true;
  for (int ours = 0; ours < MP_FINGERPRINT_LENGTH && fingerprint[ours]; ours++)
    for (int theirs = 0; theirs < MP_FINGERPRINT_LENGTH; theirs++)
      if (fingerprint[ours] == unit->fingerprint[theirs])
        return true;
  return false;
}

bool
mp_is_in_main_file (const struct mp_frame_map *map,
                    const struct mp_source_function *function)
{
  return !function->library && !strcmp (function->file, map->path);
}

/* Return whether at least half of the calls that the profile lists for the
   functions in MAP's main file are still there.  */

static bool
resembles_profile (struct mp_frame_map *map)
{
  mp_signature_calls calls = { 0 };
  mp_indices matches = { 0 };
  for (size_t i = 0; i < map->functions.length; i++)
    {
      struct mp_source_function *function = map->functions.at[i];
      if (function->profiled == MP_NONE || !mp_is_in_main_file (map, function))
        continue;
      mp_match_stale_calls (map->profile, function, true, &calls);
      for (size_t call = 0; call < calls.length; call++)
        MP_PUSH (matches, calls.at[call].match);
    }
  size_t kept = 0;
  for (size_t i = 0; i < matches.length; i++)
    kept += matches.at[i] != MP_NONE;
  bool resembles = 2 * kept >= matches.length;
  MP_RELEASE (calls);
  MP_RELEASE (matches);
  return resembles;
}

void
mp_unmatch_function (struct mp_frame_map *map,
                     struct mp_source_function *function)
{
  MP_PUSH (map->other_programs, function->index);
  function->profiled = MP_NONE;
}

void
mp_match_listed_unit (struct mp_frame_map *map, const char *path,
                      const uint64_t *fingerprint)
{
  struct mp_span units = mp_find_units (map->profile, path);
  bool same_path = false;
  bool related = false;
  bool unchanged = false;
  for (uint32_t i = 0; i < units.count; i++)
    {
      struct mp_unit unit = mp_profile_unit (map->profile, units.first + i);
      same_path |= !strcmp (unit.path, path);
      related |= shares_functions (&unit, fingerprint);
      unchanged
          |= !memcmp (unit.fingerprint, fingerprint, sizeof unit.fingerprint);
    }

  /* A checkout may have moved, and a file may have been renamed.  */
  bool ours = same_path || resembles_profile (map);
  for (size_t i = 0; !ours && i < map->functions.length; i++)
    if (map->functions.at[i]->profiled != MP_NONE
        && mp_is_in_main_file (map, map->functions.at[i]))
      mp_unmatch_function (map, map->functions.at[i]);
  map->unit_known = same_path || (ours && related);
  map->functions_changed = map->unit_known && !unchanged;
}

/* Add to NAMES the callee hash of each name by which other units call
   FUNCTION, with its index.  */

static void
add_names (struct mp_map *names, const struct mp_source_function *function)
{
  mp_map_intern (names, mp_callee_hash (function->name), function->index);
  for (char digit = '1'; function->cdtor && digit <= '2'; digit++)
    {
      char *variant = mp_cdtor_name (function->name, digit);
      mp_map_intern (names, mp_callee_hash (variant), function->index);
      free (variant);
    }
}

const struct mp_source_function *
mp_find_uninstrumented_callee (struct mp_frame_map *map)
{
  struct mp_profile *profile = map->profile;
  struct mp_map names = { 0 };
  for (size_t i = 0; i < map->functions.length; i++)
    {
      const struct mp_source_function *function = map->functions.at[i];
      if (!function->local && mp_is_in_main_file (map, function)
          && !mp_find_functions (profile, mp_guid (function->name)).count
          && !mp_find_allocation_function (function->name))
        add_names (&names, function);
    }

  mp_signature_calls calls = { 0 };
  uint32_t found = MP_NONE;
  for (uint32_t caller = 0;
       names.count && found == MP_NONE
       && caller < mp_profile_count (profile, MP_FUNCTIONS);
       caller++)
    {
      struct mp_function function = mp_profile_function (profile, caller);
      mp_parse_signature (
          function.flags & MP_FUNCTION_LOADS ? "" : function.signature,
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
  return found == MP_NONE ? NULL : map->functions.at[found];
}

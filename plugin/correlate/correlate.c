/* SPDX-License-Identifier: GPL-3.0-or-later */
/* correlate.c -- give each call in the source its frame in the profile.  */
#include "plugin/correlate/correlate.h"
#include "profile/merge/lcs.h"
#include "plugin/correlate/llvm/callsite-match.h"
#include "plugin/correlate/llvm/llvm.h"
#include "plugin/correlate/stale-match.h"
#include "plugin/correlate/unit-lookup.h"
#include "profile/indexed/lookup.h"
#include <assert.h>

/* The hooks for our own profiles, whose frames are just the source's calls. */

static uint32_t
no_cdtor (struct mp_frame_map *map, const char *name, bool local,
          const char *file, bool defined)
{
  (void) map, (void) name, (void) local, (void) file, (void) defined;
  return MP_NONE;
}

static void
do_nothing (struct mp_frame_map *map)
{
  (void) map;
}

static bool
never (struct mp_frame_map *map, uint32_t frame)
{
  (void) map, (void) frame;
  return false;
}

static const struct mp_profiler_hooks default_hooks = {
  .unmarked_depth = SIZE_MAX,
  .stale_advice = "",
  .find_cdtor = no_cdtor,
  .match_unit = mp_match_listed_unit,
  .before_frames = do_nothing,
  .after_frames = do_nothing,
  .may_be_elided = never,
  .is_thunk_frame = never,
  .hides_frames = never,
};

void
mp_begin_correlation (struct mp_frame_map *map)
{
  map->hooks = mp_profile_totals (map->profile)->llvm_runs ? &mp_llvm_hooks
                                                           : &default_hooks;
  map->name_known = mp_find_units (map->profile, map->path).count;
  uint32_t heaps = mp_available_heaps (map->options);
  map->rule = mp_summarize_rule (map->profile, heaps);
  map->cold_rule = mp_summarize_rule (
      map->profile, heaps & (1U << MP_COLD_HEAP | 1U << MP_MOSTLY_IDLE_HEAP));
}

void
mp_match_versions (struct mp_source_function **versions, size_t count)
{
  size_t trained = 0;
  while (trained < count && versions[trained]->profiled == MP_NONE)
    trained++;
  for (size_t i = 0; trained < count && i < count; i++)
    if (versions[i]->profiled == MP_NONE)
      versions[i]->trained_version = versions[trained];
}

/* Note in MAP that the frame ALIAS is of the same call as CANONICAL.  */

static void
add_alias (struct mp_frame_map *map, uint32_t canonical, uint32_t alias)
{
  /* Another function with the same name may have listed either.  */
  if (mp_call_of_frame (map, alias)
      || mp_canonical_frame (map, canonical) != canonical)
    return;
  mp_map_intern (&map->canonical_frames, alias, canonical);
  for (uint32_t last = canonical; last != alias;)
    last = mp_map_intern (&map->next_aliases, last, alias);
}

/* Note in MAP that the profile's FRAME has MATCH among the calls of
   FUNCTION, or why it has none.  */

static void
map_frame (struct mp_frame_map *map, struct mp_source_function *function,
           uint32_t frame, uint32_t match)
{
  /* It is the trained version that answers for the frame.  */
  if (function->trained_version)
    {
      if (match < MP_OTHER_FUNCTION)
        function->calls.at[match].frame = frame;
    }
  else if (match < MP_OTHER_FUNCTION)
    {
      bool of_thunk = map->hooks->is_thunk_frame (map, frame);
      struct mp_body_call *call = &function->calls.at[match];
      if (call->frame < MP_ELIDED_FRAME)
        add_alias (map, call->frame, frame);
      else
        call->frame = of_thunk ? MP_ELIDED_FRAME : frame;
      uint32_t fresh = map->callsites.length;
      if (mp_map_intern (&map->callsite_of_frame, frame, fresh) == fresh)
        MP_PUSH (map->callsites,
                 (struct mp_frame_callsite){ function, match });
    }
  else if (match != MP_OTHER_FUNCTION
           && !map->hooks->is_thunk_frame (map, frame))
    {
      function->stale = true;
      MP_PUSH (map->unmatched,
               (struct mp_unmatched_frame){ frame, match == MP_NONE
                                                       ? MP_NO_SUCH_CALL
                                                       : MP_AMBIGUOUS_CALL });
    }
}

/* Give frames to the calls of FUNCTION in MAP, which had SIGNATURE.  */

static void
map_by_signature (struct mp_frame_map *map,
                  struct mp_source_function *function, const char *signature)
{
  struct mp_span frames = mp_find_frames (map->profile, function->profiled);
  mp_signature_calls calls = { 0 };
  struct mp_map by_location = { 0 };
  mp_match_stale_calls (map->profile, function,
                        mp_setting (map->options, MP_OPT_SALVAGE), &calls);
  for (uint32_t i = 0; i < calls.length; i++)
    mp_map_intern (&by_location,
                   mp_pair (calls.at[i].line_offset, calls.at[i].column), i);
  function->remapped = strcmp (signature, function->signature) != 0;
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    {
      struct mp_frame frame = mp_profile_frame (map->profile, i);
      uint32_t call = mp_map_find (&by_location,
                                   mp_pair (frame.line_offset, frame.column));
      /* GCC adds a few calls after the signature is taken.  */
      if (call != MP_NONE || function->remapped)
        map_frame (map, function, i,
                   call == MP_NONE ? MP_NONE : calls.at[call].match);
    }
  mp_map_release (&by_location);
  MP_RELEASE (calls);
}

/* Likewise without a signature.  */

static void
map_by_location (struct mp_frame_map *map, struct mp_source_function *function)
{
  mp_indices matches = { 0 };
  uint32_t first = mp_find_frames (map->profile, function->profiled).first;
  mp_match_frames_to_calls (map, function, &matches);
  function->remapped = true;
  for (uint32_t i = 0; i < matches.length; i++)
    map_frame (map, function, first + i, matches.at[i]);
  for (struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    if (call->frame == MP_NONE)
      call->frame = function->calls.at[call->duplicate_of].frame;
  MP_RELEASE (matches);
}

/* Let FUNCTION of MAP stand for its trained version, as if it were an edit of
   that.  Locations would say nothing about two bodies, so this takes a
   signature.  */

static void
adopt_trained_version (struct mp_frame_map *map,
                       struct mp_source_function *function)
{
  uint32_t profiled = function->trained_version->profiled;
  if (function->profiled == MP_NONE && profiled != MP_NONE
      && *mp_profile_function (map->profile, profiled).signature)
    function->profiled = profiled;
  else
    function->trained_version = NULL;
}

/* Mark as unmatched the functions that the profile has in MAP's main file, and
   that it no longer defines.  */

static void
mark_removed_functions (struct mp_frame_map *map)
{
  bool only_of_its_name = mp_find_units (map->profile, map->path).count == 1;
  for (uint32_t i = 0; i < mp_profile_count (map->profile, MP_FUNCTIONS); i++)
    {
      struct mp_function function = mp_profile_function (map->profile, i);
      const char *file = function.file;
      if (!mp_matched_function (map, i)
          && !(function.flags & MP_FUNCTION_LOADS)
          && (only_of_its_name
                  ? !strcmp (lbasename (file), lbasename (map->path))
                  : !strcmp (file, map->recorded_path)))
        mp_mark_unmatched (map, i, MP_NO_SUCH_FUNCTION);
    }
}

void
mp_correlate (struct mp_frame_map *map, const char *path,
              const uint64_t *fingerprint)
{
  assert (map->hooks && !map->callsites.length);
  map->hooks->match_unit (map, path, fingerprint);
  map->hooks->before_frames (map);
  for (size_t i = 0; i < map->functions.length; i++)
    {
      struct mp_source_function *function = map->functions.at[i];
      if (function->trained_version)
        adopt_trained_version (map, function);
      if (function->profiled == MP_NONE || function->library)
        continue;
      const char *signature
          = mp_profile_function (map->profile, function->profiled).signature;
      if (*signature)
        map_by_signature (map, function, signature);
      else
        map_by_location (map, function);
    }
  if (map->functions_changed)
    mark_removed_functions (map);
  map->hooks->after_frames (map);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-match.c -- find the functions that clang names otherwise than GCC.

   An LLVM profile has only hashes of names, and the two compilers name some
   functions differently: lambdas, outlined bodies, and every template that is
   instantiated with a lambda.  For the first two we try clang's likely
   spellings.  The others are found from their neighbours on a context.  A
   candidate counts only if its frames match the function's calls, and match
   them better than those of any other.  */
#include "plugin/correlate/llvm/llvm.h"
#include "plugin/correlate/function-lookup.h"
#include "profile/indexed/lookup.h"
#include "plugin/correlate/llvm/match-by-location.h"

/* That FUNCTION, an index among the map's, is the profile's PROFILED.  */
struct candidate
{
  uint32_t function, profiled;
  uint64_t score;
};

typedef MP_VEC (struct candidate) candidates;

/* Adds to FOUND the candidates that start from FUNCTION of MAP.  */
typedef void generator (struct mp_frame_map *map,
                        struct mp_source_function *function,
                        candidates *found);

/* Return whether FUNCTION is still to be found, and may have another name.  */

static bool
is_unidentified (const struct mp_source_function *function)
{
  return function && function->profiled == MP_NONE && !function->library
         && function->calls.length && mp_name_may_differ (function->name);
}

/* Return whether FUNCTION of MAP has a call that names PROFILED.  */

static bool
calls_by_name (struct mp_frame_map *map,
               const struct mp_source_function *function, uint32_t profiled)
{
  for (size_t i = 0; i < function->calls.length; i++)
    if (mp_profiled_callee (map, &function->calls.at[i]) == profiled)
      return true;
  return false;
}

/* Add to FOUND that FUNCTION of MAP is PROFILED, if that is free and matches.
   The call that suggests it has LOCATION_SCORE, which counts first.  */

static void
add_candidate (struct mp_frame_map *map,
               const struct mp_source_function *function, uint32_t profiled,
               enum mp_location_score location_score, candidates *found)
{
  /* A callee takes its caller's place on a context if it is a tail call.  */
  if (profiled == MP_NONE || profiled < MP_PSEUDO_FRAMES
      || mp_matched_function (map, profiled)
      || calls_by_name (map, function, profiled))
    return;
  uint32_t score = mp_function_score (map, function, profiled);
  if (score)
    MP_PUSH (*found, (struct candidate){ function->index, profiled,
                                         mp_pair (location_score, score) });
}

/* A generator of candidates: an unidentified callee is one that a frame of its
   caller enters.  */

static void
candidates_from_caller (struct mp_frame_map *map,
                        struct mp_source_function *function, candidates *found)
{
  if (function->profiled == MP_NONE)
    return;
  struct mp_span frames = mp_find_frames (map->profile, function->profiled);
  for (const struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    for (uint32_t i = 0; is_unidentified (call->target) && i < frames.count;
         i++)
      {
        enum mp_location_score location_score
            = mp_location_score (map, function, frames.first + i, call);
        /* GCC puts the making of a temporary at the end of its arguments, and
           a lambda among them may be many lines long.  */
        if (location_score < MP_BEFORE_CALL
            && !(call->constructor && mp_has_lambda (call->target->name)))
          continue;
        struct mp_span arcs = mp_find_arcs (map->profile, frames.first + i);
        for (uint32_t arc = arcs.first; arc < arcs.first + arcs.count; arc++)
          {
            uint32_t callee = mp_profile_arc (map->profile, arc).callee;
            if (!mp_matched_function (map, callee)
                && !calls_by_name (map, function, callee))
              add_candidate (map, call->target, callee, location_score, found);
          }
      }
}

/* A generator of candidates: an unidentified function has one of clang's
   spellings.  */

static void
candidates_from_name (struct mp_frame_map *map,
                      struct mp_source_function *function, candidates *found)
{
  mp_names names = { 0 };
  if (is_unidentified (function))
    mp_clang_names (function->name, &names);
  for (size_t i = 0; i < names.length; i++)
    {
      add_candidate (map, function,
                     mp_find_named_function (map, names.at[i], false, ""),
                     MP_AT_CALL, found);
      free (names.at[i]);
    }
  MP_RELEASE (names);
}

/* A generator of candidates: an unidentified function is a profiled caller of
   a callee of its own. Only a local callee will do, as any unit may call the
   others.  */

static void
candidates_from_callee (struct mp_frame_map *map,
                        struct mp_source_function *function, candidates *found)
{
  if (!is_unidentified (function))
    return;
  mp_indices callers = { 0 };
  for (size_t i = 0; i < function->calls.length; i++)
    {
      const struct mp_body_call *call = &function->calls.at[i];
      if (!call->target || call->target->profiled == MP_NONE
          || !mp_has_lambda (call->target->name))
        continue;
      struct mp_span frames
          = mp_find_frames (map->profile, call->target->profiled);
      for (uint32_t frame = frames.first; frame < frames.first + frames.count;
           frame++)
        {
          mp_find_callers (map->profile, frame, &callers);
          for (size_t j = 0; j < callers.length; j++)
            if (mp_location_score (map, function, callers.at[j], call)
                >= MP_BEFORE_CALL)
              add_candidate (
                  map, function,
                  mp_profile_frame (map->profile, callers.at[j]).function,
                  MP_AT_CALL, found);
        }
    }
  MP_RELEASE (callers);
}

/* Return whether CANDIDATE among FOUND has a competitor that is no worse.  */

static bool
has_equal (const candidates *found, const struct candidate *candidate)
{
  for (const struct candidate *other = found->at;
       other < found->at + found->length; other++)
    if ((other->function == candidate->function)
            != (other->profiled == candidate->profiled)
        && other->score >= candidate->score)
      return true;
  return false;
}

/* Take the candidates that GENERATE makes for MAP and that have no equal.
   Return whether there were any.  */

static bool
accept_candidates (struct mp_frame_map *map, generator *generate)
{
  candidates found = { 0 };
  bool taken = false;
  for (size_t i = 0; i < map->functions.length; i++)
    generate (map, map->functions.at[i], &found);
  for (size_t i = 0; i < found.length; i++)
    if (!has_equal (&found, &found.at[i]))
      {
        mp_set_profiled (map, map->functions.at[found.at[i].function],
                         found.at[i].profiled);
        taken = true;
      }
  MP_RELEASE (found);
  return taken;
}

void
mp_identify_renamed (struct mp_frame_map *map)
{
  /* The surest evidence first.  */
  while (accept_candidates (map, candidates_from_caller)
         || accept_candidates (map, candidates_from_callee)
         || accept_candidates (map, candidates_from_name))
    ;
}

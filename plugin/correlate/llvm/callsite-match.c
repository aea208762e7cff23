/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-match.c -- match a function's profiled frames to its calls, where
   the profile has no signature to go by.

   The source is first taken to be unchanged.  If frames are left over, and an
   alignment by order and callee places more of them, the source has changed
   and that alignment is used instead.  Merged frames get what remains.  */
#include "profile/merge/lcs.h"
#include "plugin/correlate/llvm/match-problem.h"
#include "plugin/correlate/function-lookup.h"
#include "profile/indexed/lookup.h"
#include "plugin/correlate/llvm/callsite-match.h"
#include "plugin/correlate/llvm/match-by-location.h"
#include "plugin/correlate/llvm/llvm.h"
#include "plugin/correlate/llvm/match-merged-calls.h"

/* Give the frames of PROBLEM the MATCHES that stand just there, as they do in
   a profile of our own making.  Return whether all have one that suits.  */

static bool
match_exactly (const struct mp_match_problem *problem, uint32_t *matches)
{
  for (size_t i = 0; i < problem->frames.length; i++)
    {
      matches[i] = mp_find_body_call (problem->function,
                                      problem->frames.at[i].location);
      if (matches[i] == MP_NONE
          || mp_callee_score (problem, &problem->frames.at[i], matches[i])
                 < MP_PLAUSIBLE)
        return false;
    }
  return true;
}

/* Return whether a function of MAP's unit calls the one of FRAME on a
   context through FRAME.  */

static bool
is_called_from_unit (struct mp_frame_map *map, uint32_t frame)
{
  mp_indices callers = { 0 };
  bool found = false;
  mp_find_callers (map->profile, frame, &callers);
  for (size_t i = 0; i < callers.length; i++)
    {
      uint32_t owner = mp_profile_frame (map->profile, callers.at[i]).function;
      const struct mp_source_function *caller
          = mp_matched_function (map, owner);
      /* The caller may have that name too.  */
      for (size_t call = 0; caller && call < caller->calls.length; call++)
        found |= !mp_may_share_name (caller)
                 || mp_location_score (map, caller, callers.at[i],
                                       &caller->calls.at[call])
                        == MP_AT_CALL;
    }
  MP_RELEASE (callers);
  return found;
}

void
mp_match_frames_to_calls (struct mp_frame_map *map,
                          struct mp_source_function *function,
                          mp_indices *matches)
{
  struct mp_match_problem problem;
  mp_match_problem_init (&problem, map, function, function->profiled);
  MP_RESERVE (*matches, problem.frames.length);
  matches->length = problem.frames.length;
  if (match_exactly (&problem, matches->at))
    for (uint32_t i = 0; i < function->calls.length; i++)
      function->calls.at[i].duplicate_of = i;
  else
    {
      bool left_over = false;
      mp_match_by_location (&problem, matches->at);
      for (size_t i = 0; i < matches->length; i++)
        {
          const struct mp_problem_frame *frame = &problem.frames.at[i];
          if (matches->at[i] == MP_NONE && mp_may_share_name (function)
              && !function->address_taken
              && !is_called_from_unit (map, frame->index))
            matches->at[i] = MP_OTHER_FUNCTION;
          left_over |= matches->at[i] == MP_NONE && !frame->merged;
        }
      if (left_over && mp_setting (map->options, MP_OPT_SALVAGE)
          && (problem.frames.length + 1) * (problem.calls.length + 1)
                 <= MP_MAX_LCS_PAIRS)
        mp_match_by_order (&problem, matches->at);
      /* Those with a line come before those without.  */
      for (int lineless = 0; lineless < 2; lineless++)
        for (size_t i = matches->length; i-- > 0;)
          if (problem.frames.at[i].merged && matches->at[i] == MP_NONE
              && (problem.frames.at[i].location.line == 0) == lineless)
            mp_match_merged_frame (&problem, function, i, matches->at);
    }
  mp_match_problem_release (&problem);
}

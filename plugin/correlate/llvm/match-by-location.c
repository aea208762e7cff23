/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-by-location.c -- match frames to calls in a source that is unchanged.

   Clang and GCC agree on most lines but on few columns, so each frame goes to
   the call nearby that suits it best, by callee and by location, and to none
   on a tie.  */
#include "profile/merge/lcs.h"
#include "plugin/correlate/llvm/match-by-location.h"
#include "plugin/correlate/llvm/match-merged-calls.h"

struct candidate
{
  uint32_t frame, call;
  enum mp_callee_score callee_score;
  enum mp_location_score location_score;
  uint64_t distance;
};

/* Order the candidates LEFT and RIGHT, the better first.  */

static int
compare_candidates (const void *left, const void *right)
{
  const struct candidate *a = left;
  const struct candidate *b = right;
  if (a->callee_score != b->callee_score)
    return MP_COMPARE (b->callee_score, a->callee_score);
  return a->location_score != b->location_score
             ? MP_COMPARE (b->location_score, a->location_score)
             : MP_COMPARE (a->distance, b->distance);
}

/* Set *CANDIDATE to the pair of PROBLEM's FRAME and CALL.  Return whether it
   is good enough.  */

static bool
consider (const struct mp_match_problem *problem, uint32_t frame,
          uint32_t call, struct candidate *candidate)
{
  const struct mp_body_call *source = &problem->function->calls.at[call];
  struct mp_line_column at = problem->frames.at[frame].location;
  if (problem->frames.at[frame].merged || at.line > source->finish.line
      || at.line + MP_LONGEST_NEW < source->start.line)
    return false;
  *candidate = (struct candidate){
    frame, call, mp_callee_score (problem, &problem->frames.at[frame], call),
    mp_location_score_at (problem->map, at, source),
    mp_line_column_key (at) < mp_line_column_key (source->caret)
        ? mp_line_column_key (source->caret) - mp_line_column_key (at)
        : 0
  };
  /* GCC may put an argument anywhere on its line.  And it does no harm to take
     the wrong call of a library for one that calls back.  */
  bool loose = source->callee ? candidate->callee_score == MP_PLAUSIBLE
                                    && !problem->frames.at[frame].leaf
                              : source->nested;
  if (candidate->callee_score != MP_SAME_CALLEE)
    return candidate->callee_score
           && candidate->location_score
                  >= (loose ? MP_SAME_LINE : MP_WITHIN_CALL);
  return candidate->location_score
         > (mp_may_share_name (problem->function) && !source->nested
                ? MP_SAME_LINE
                : MP_ELSEWHERE);
}

/* Pair off the COUNT equally good CANDIDATES, as far as their frames have no
   MATCHES and their calls are not TAKEN.  Conflicts get nothing.  */

static void
take_equals (const struct candidate *candidates, size_t count,
             uint32_t *matches, uint32_t *taken)
{
  mp_indices open = { 0 };
  for (size_t i = 0; i < count; i++)
    if (matches[candidates[i].frame] == MP_NONE && !taken[candidates[i].call])
      MP_PUSH (open, i);
  for (size_t i = 0; i < open.length; i++)
    {
      const struct candidate *candidate = &candidates[open.at[i]];
      uint32_t *match = &matches[candidate->frame];
      *match = *match == MP_NONE ? candidate->call : MP_AMBIGUOUS_MATCH;
      taken[candidate->call]++;
    }
  for (size_t i = 0; i < open.length; i++)
    if (taken[candidates[open.at[i]].call] > 1)
      matches[candidates[open.at[i]].frame] = MP_AMBIGUOUS_MATCH;
  MP_RELEASE (open);
}

void
mp_match_by_location (const struct mp_match_problem *problem,
                      uint32_t *matches)
{
  MP_VEC (struct candidate) candidates = { 0 };
  for (uint32_t frame = 0; frame < problem->frames.length; frame++)
    {
      struct candidate candidate;
      matches[frame] = MP_NONE;
      for (size_t i = 0; i < problem->calls.length; i++)
        if (consider (problem, frame, problem->calls.at[i], &candidate))
          MP_PUSH (candidates, candidate);
    }
  MP_SORT (candidates, compare_candidates);

  uint32_t *taken = XCNEWVEC (uint32_t, problem->function->calls.length);
  for (size_t first = 0, end = 0; first < candidates.length; first = end)
    {
      while (
          end < candidates.length
          && !compare_candidates (&candidates.at[first], &candidates.at[end]))
        end++;
      take_equals (candidates.at + first, end - first, matches, taken);
    }
  free (taken);
  MP_RELEASE (candidates);
}

uint32_t
mp_function_score (struct mp_frame_map *map,
                   const struct mp_source_function *function,
                   uint32_t profiled)
{
  struct mp_match_problem problem;
  mp_match_problem_init (&problem, map, function, profiled);
  uint32_t *matches = XNEWVEC (uint32_t, problem.frames.length);
  mp_match_by_location (&problem, matches);
  uint32_t score = 0;
  for (size_t i = 0; i < problem.frames.length; i++)
    {
      struct candidate pair;
      for (uint32_t call = 0; call < function->calls.length; call++)
        if (mp_may_stand_for (&problem, &problem.frames.at[i], call,
                              MP_SAME_CALLEE))
          {
            score++;
            break;
          }
      if (matches[i] < MP_OTHER_FUNCTION
          && consider (&problem, i, matches[i], &pair)
          && pair.location_score >= MP_WITHIN_CALL)
        score += pair.callee_score + pair.location_score;
    }
  free (matches);
  mp_match_problem_release (&problem);
  return score;
}

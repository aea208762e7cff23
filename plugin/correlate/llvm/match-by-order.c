/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-by-order.c -- match frames to calls by their order and their callees,
   in a source that may have changed.  */
#include "profile/merge/lcs.h"
#include "plugin/correlate/llvm/llvm.h"

enum
{
  /* In an alignment, one grade of callee score outweighs an exact column.  */
  CALLEE_SCORE = 4
};

struct ordering
{
  const struct mp_match_problem *problem;
  const uint32_t *matches;
};

/* The mp_score_fn for DATA, an ordering, which has the matches by location. */

static unsigned
score (const void *data, uint32_t before, uint32_t after)
{
  const struct ordering *ordering = data;
  const struct mp_match_problem *problem = ordering->problem;
  const struct mp_problem_frame *frame = &problem->frames.at[before];
  uint32_t index = problem->calls.at[after];
  const struct mp_body_call *call = &problem->function->calls.at[index];
  enum mp_callee_score grade
      = ordering->matches[before] == MP_OTHER_FUNCTION || frame->merged
            ? MP_UNRELATED
            : mp_callee_score (problem, frame, index);
  if (grade < MP_PLAUSIBLE)
    return 0;
  bool same_column = frame->location.column == call->start.column
                     || frame->location.column == call->caret.column;
  /* Any call of a library could be the one that allocates.  */
  if (grade == MP_PLAUSIBLE && call->callee && !same_column)
    return 0;
  return (grade == MP_SAME_CALLEE ? 3 * CALLEE_SCORE : CALLEE_SCORE)
         + (same_column && grade == MP_SAME_CALLEE);
}

void
mp_match_by_order (const struct mp_match_problem *problem, uint32_t *matches)
{
  uint32_t *remapped = XNEWVEC (uint32_t, problem->frames.length);
  mp_longest_common_subsequence (problem->frames.length, problem->calls.length,
                                 score, &(struct ordering){ problem, matches },
                                 remapped);
  int64_t gain = 0;
  for (size_t i = 0; i < problem->frames.length; i++)
    {
      const struct mp_problem_frame *frame = &problem->frames.at[i];
      if (remapped[i] < MP_OTHER_FUNCTION)
        remapped[i] = problem->calls.at[remapped[i]];
      gain += remapped[i] < MP_OTHER_FUNCTION
                  ? mp_callee_score (problem, frame, remapped[i])
              : remapped[i] == MP_AMBIGUOUS_MATCH ? MP_SAME_CALLEE
                                                  : 0;
      gain -= matches[i] < MP_OTHER_FUNCTION
                  ? mp_callee_score (problem, frame, matches[i])
              : matches[i] == MP_AMBIGUOUS_MATCH ? MP_SAME_CALLEE
                                                 : 0;
    }
  for (size_t i = 0; gain > 0 && i < problem->frames.length; i++)
    if (matches[i] != MP_OTHER_FUNCTION)
      matches[i] = remapped[i];
  free (remapped);
}

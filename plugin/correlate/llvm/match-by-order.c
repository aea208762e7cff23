/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-by-order.c -- fit frames to calls by their order and their callees, in
   a source that may have changed.  */
#include "plugin/correlate/lcs.h"
#include "plugin/correlate/llvm/match-problem.h"

enum
{
  /* In an alignment, one grade of kinship outweighs an exact column.  */
  KINSHIP_WORTH = 4
};

struct drift
{
  const struct mp_fitter *fitter;
  const uint32_t *partners;
};

/* The mp_worth_fn for DATA, a drift, which has the partners in place.  */

static unsigned
worth (const void *data, uint32_t before, uint32_t after)
{
  const struct drift *drift = data;
  const struct mp_fitter *fitter = drift->fitter;
  const struct mp_fitted_frame *frame = &fitter->frames.at[before];
  uint32_t index = fitter->calls.at[after];
  const struct mp_body_call *call = &fitter->function->calls.at[index];
  enum mp_kinship grade
      = drift->partners[before] == MP_NAMESAKE || frame->merged
            ? MP_UNRELATED
            : mp_kinship (fitter, frame, index);
  if (grade < MP_PLAUSIBLE)
    return 0;
  bool same_column = frame->position.column == call->start.column
                     || frame->position.column == call->caret.column;
  /* Any call of a library could be the one that allocates.  */
  if (grade == MP_PLAUSIBLE && call->callee && !same_column)
    return 0;
  return (grade == MP_SAME_CALLEE ? 3 * KINSHIP_WORTH : KINSHIP_WORTH)
         + (same_column && grade == MP_SAME_CALLEE);
}

void
mp_fit_drifted (const struct mp_fitter *fitter, uint32_t *partners)
{
  uint32_t *aligned = XNEWVEC (uint32_t, fitter->frames.length);
  mp_align (fitter->frames.length, fitter->calls.length, worth,
            &(struct drift){ fitter, partners }, aligned);
  int64_t gain = 0;
  for (size_t i = 0; i < fitter->frames.length; i++)
    {
      const struct mp_fitted_frame *frame = &fitter->frames.at[i];
      if (aligned[i] < MP_NAMESAKE)
        aligned[i] = fitter->calls.at[aligned[i]];
      gain += aligned[i] < MP_NAMESAKE ? mp_kinship (fitter, frame, aligned[i])
              : aligned[i] == MP_UNDECIDED ? MP_SAME_CALLEE
                                           : 0;
      gain -= partners[i] < MP_NAMESAKE
                  ? mp_kinship (fitter, frame, partners[i])
              : partners[i] == MP_UNDECIDED ? MP_SAME_CALLEE
                                            : 0;
    }
  for (size_t i = 0; gain > 0 && i < fitter->frames.length; i++)
    if (partners[i] != MP_NAMESAKE)
      partners[i] = aligned[i];
  free (aligned);
}

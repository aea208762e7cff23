/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-merged-calls.c -- fit the frames that stand for several calls.

   Clang merges like calls, and gives the result no column, and no line unless
   they share one.  Such a frame goes to all the calls that it may stand
   for.  */
#include "plugin/correlate/lcs.h"
#include "plugin/correlate/llvm/match-problem.h"

bool
mp_may_stand_for (const struct mp_fitter *fitter,
                  const struct mp_fitted_frame *frame, uint32_t index,
                  enum mp_kinship grade)
{
  const struct mp_body_call *call = &fitter->function->calls.at[index];
  uint32_t line = frame->position.line;
  return frame->merged
         && (!line || line == call->caret.line || line == call->position.line)
         && mp_kinship (fitter, frame, index) == grade;
}

/* Return whether FRAME of FITTER enters a function that no call names.  */

static bool
has_unnamed_callee (const struct mp_fitter *fitter,
                    const struct mp_fitted_frame *frame)
{
  size_t named = 0;
  for (uint32_t i = 0; i < frame->arcs.count; i++)
    {
      uint32_t callee
          = mp_profile_arc (fitter->matcher->profile, frame->arcs.first + i)
                .callee;
      size_t call = 0;
      while (call < fitter->callees.length
             && fitter->callees.at[call] != callee)
        call++;
      named += call < fitter->callees.length;
    }
  return named < frame->arcs.count;
}

/* Set *CALLS to those that the merged FRAME of FITTER may stand for.  */

static void
find_merged_calls (const struct mp_fitter *fitter,
                   const struct mp_fitted_frame *frame, mp_indices *calls)
{
  const struct mp_source_function *function = fitter->function;
  bool indirect = has_unnamed_callee (fitter, frame);
  for (uint32_t i = 0; i < function->calls.length; i++)
    if (mp_may_stand_for (fitter, frame, i, MP_SAME_CALLEE)
        || (indirect && !function->calls.at[i].callee
            && mp_may_stand_for (fitter, frame, i, MP_PLAUSIBLE)))
      MP_PUSH (*calls, i);
  if (calls->length >= 2 || !frame->leaf)
    return;
  /* Then it may be calls of one library function, which allocates.  */
  for (uint32_t i = 0; i < function->calls.length; i++)
    {
      const char *callee = function->calls.at[i].callee;
      size_t alike = 0;
      for (uint32_t j = 0; callee && j < function->calls.length; j++)
        alike += function->calls.at[j].callee
                 && !strcmp (function->calls.at[j].callee, callee);
      if (alike >= 2 && mp_may_stand_for (fitter, frame, i, MP_PLAUSIBLE))
        MP_PUSH (*calls, i);
    }
}

void
mp_share_frame (const struct mp_fitter *fitter,
                struct mp_source_function *function, uint32_t index,
                uint32_t *partners)
{
  struct mp_map owners = { 0 };
  mp_indices calls = { 0 };
  mp_indices rivals = { 0 };
  for (uint32_t i = 0; i < fitter->frames.length; i++)
    mp_map_intern (&owners, partners[i], i);
  find_merged_calls (fitter, &fitter->frames.at[index], &calls);
  for (size_t i = 0; i < calls.length; i++)
    {
      struct mp_body_call *call = &function->calls.at[calls.at[i]];
      uint32_t owner = mp_map_find (&owners, call->twin);
      if (owner != MP_NONE)
        MP_PUSH (rivals, owner);
      else if (partners[index] == MP_NONE)
        call->twin = partners[index] = calls.at[i];
      else
        call->twin = partners[index];
    }
  /* It takes two calls to merge.  If one of them also has a frame of its own,
     in another copy of the function, neither frame has all its contexts.  */
  for (size_t i = 0; calls.length - rivals.length < 2 && i < rivals.length;
       i++)
    partners[index] = partners[rivals.at[i]] = MP_UNDECIDED;
  MP_RELEASE (calls);
  MP_RELEASE (rivals);
  mp_map_release (&owners);
}

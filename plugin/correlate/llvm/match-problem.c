/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-problem.c -- gather the frames and the calls that are to be fitted. */
#include "plugin/correlate/llvm/match-problem.h"
#include "plugin/correlate/function-lookup.h"
#include "profile/indexed/lookup.h"

enum mp_kinship
mp_kinship (const struct mp_fitter *fitter,
            const struct mp_fitted_frame *frame, uint32_t index)
{
  const struct mp_body_call *call = &fitter->function->calls.at[index];
  uint32_t callee = fitter->callees.at[index];
  for (uint32_t i = 0; callee != MP_NONE && i < frame->arcs.count; i++)
    if (mp_profile_arc (fitter->matcher->profile, frame->arcs.first + i).callee
        == callee)
      return MP_SAME_CALLEE;
  if (call->allocator)
    return frame->leaf ? MP_SAME_CALLEE : MP_UNRELATED;
  bool unseen = callee == MP_NONE && (!call->target || call->target->library);
  return !call->callee || unseen ? MP_PLAUSIBLE : MP_DOUBTFUL;
}

/* Order the calls whose indices are at LEFT and RIGHT, in the function DATA,
   as clang's columns would.  */

static int
compare_calls (const void *left, const void *right, void *data)
{
  const struct mp_source_function *function = data;
  const struct mp_body_call *a = &function->calls.at[*(const uint32_t *) left];
  const struct mp_body_call *b
      = &function->calls.at[*(const uint32_t *) right];
  if (mp_position_rank (a->caret) != mp_position_rank (b->caret))
    return MP_COMPARE (mp_position_rank (a->caret),
                       mp_position_rank (b->caret));
  /* An argument runs before its call, and stands after it.  */
  return a->from_new != b->from_new && a->constructor != b->constructor
             ? MP_COMPARE (a, b)
             : MP_COMPARE (b, a);
}

void
mp_fitter_init (struct mp_fitter *fitter, struct mp_matcher *matcher,
                const struct mp_source_function *function, uint32_t profiled)
{
  struct mp_profile *profile = matcher->profile;
  *fitter = (struct mp_fitter){ .matcher = matcher, .function = function };
  struct mp_span frames = mp_find_frames (profile, profiled);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    {
      struct mp_position position = mp_position_of (matcher, function, i);
      MP_PUSH (fitter->frames, (struct mp_fitted_frame){
                                   i, position, mp_find_arcs (profile, i),
                                   mp_find_contexts (profile, &i, 1).count > 0,
                                   !position.column });
    }
  for (uint32_t i = 0; i < function->calls.length; i++)
    {
      MP_PUSH (fitter->callees,
               mp_profiled_callee (matcher, &function->calls.at[i]));
      if (function->calls.at[i].twin == i)
        MP_PUSH (fitter->calls, i);
    }
  if (fitter->calls.length)
    qsort_r (fitter->calls.at, fitter->calls.length, sizeof *fitter->calls.at,
             compare_calls, (void *) function);
}

void
mp_fitter_release (struct mp_fitter *fitter)
{
  MP_RELEASE (fitter->frames);
  MP_RELEASE (fitter->callees);
  MP_RELEASE (fitter->calls);
}

bool
mp_may_have_namesakes (const struct mp_source_function *function)
{
  const char *name = function->name;
  return function->local && !strchr (name, '.')
         && (strncmp (name, "_ZZ", 3) != 0 || name[3] == 'L');
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-match.c -- fit a function's profiled frames to its calls, where the
   profile has no signature to go by.

   The source is first taken to be unchanged.  If frames are left over, and an
   alignment by order and callee places more of them, the source has drifted
   and that alignment is used instead.  Merged frames get what remains.  */
#include "plugin/correlate/lcs.h"
#include "plugin/correlate/llvm/match-problem.h"
#include "plugin/correlate/function-lookup.h"
#include "profile/indexed/lookup.h"

/* Give the frames of FITTER the PARTNERS that stand just there, as they do in
   a profile of our own making.  Return whether all have one that suits.  */

static bool
fit_exactly (const struct mp_fitter *fitter, uint32_t *partners)
{
  for (size_t i = 0; i < fitter->frames.length; i++)
    {
      partners[i] = mp_find_body_call (fitter->function,
                                       fitter->frames.at[i].position);
      if (partners[i] == MP_NONE
          || mp_kinship (fitter, &fitter->frames.at[i], partners[i])
                 < MP_PLAUSIBLE)
        return false;
    }
  return true;
}

/* Return whether a function of MATCHER's unit calls the one of FRAME on a
   context through FRAME.  */

static bool
is_called_from_unit (struct mp_matcher *matcher, uint32_t frame)
{
  mp_indices callers = { 0 };
  bool found = false;
  mp_find_callers (matcher->profile, frame, &callers);
  for (size_t i = 0; i < callers.length; i++)
    {
      uint32_t owner
          = mp_profile_frame (matcher->profile, callers.at[i]).function;
      const struct mp_source_function *caller = mp_claimant (matcher, owner);
      /* The caller may be a namesake too.  */
      for (size_t call = 0; caller && call < caller->calls.length; call++)
        found |= !mp_may_have_namesakes (caller)
                 || mp_closeness (matcher, caller, callers.at[i],
                                  &caller->calls.at[call])
                        == MP_AT_CALL;
    }
  MP_RELEASE (callers);
  return found;
}

void
mp_fit_frames (struct mp_matcher *matcher, struct mp_source_function *function,
               mp_indices *partners)
{
  struct mp_fitter fitter;
  mp_fitter_init (&fitter, matcher, function, function->profiled);
  MP_RESERVE (*partners, fitter.frames.length);
  partners->length = fitter.frames.length;
  if (fit_exactly (&fitter, partners->at))
    for (uint32_t i = 0; i < function->calls.length; i++)
      function->calls.at[i].twin = i;
  else
    {
      bool left_over = false;
      mp_fit_in_place (&fitter, partners->at);
      for (size_t i = 0; i < partners->length; i++)
        {
          const struct mp_fitted_frame *frame = &fitter.frames.at[i];
          if (partners->at[i] == MP_NONE && mp_may_have_namesakes (function)
              && !function->address_taken
              && !is_called_from_unit (matcher, frame->index))
            partners->at[i] = MP_NAMESAKE;
          left_over |= partners->at[i] == MP_NONE && !frame->merged;
        }
      if (left_over && mp_setting (matcher->options, MP_OPT_SALVAGE)
          && (fitter.frames.length + 1) * (fitter.calls.length + 1)
                 <= MP_MOST_PAIRS)
        mp_fit_drifted (&fitter, partners->at);
      /* From the last, so that those with a line come before one without.  */
      for (size_t i = partners->length; i-- > 0;)
        if (fitter.frames.at[i].merged && partners->at[i] == MP_NONE)
          mp_share_frame (&fitter, function, i, partners->at);
    }
  mp_fitter_release (&fitter);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-query.c -- find the frames and the contexts of the call that is
   being matched.  */
#include "plugin/match/context-query.h"
#include "plugin/correlate/frame-map.h"
#include "profile/indexed/lookup.h"

/* Return how many inner frames of STACK are in a callee that MATCHER's profile
   did not see into.  */

static size_t
unprofiled_frames (struct mp_matcher *matcher,
                   const struct mp_inline_stack *stack)
{
  size_t count = 0;
  for (size_t i = 0; i < stack->frames.length; i++)
    if (stack->frames.at[i].function->profiled == MP_NONE
        && mp_frame_of (matcher, &stack->frames.at[i]) != MP_LOST_FRAME)
      count = i + 1;
    /* Further out, LLVM's profile may have the function by another name.  */
    else if (matcher->from_llvm
             && stack->frames.at[i].function->profiled != MP_NONE)
      break;
  return count;
}

/* Take the profiled frames of STACK into MATCHER's hand, and return how much
   of it they are.  If LOSSY, leave out those that a profiler may have
   lost.  */

static enum mp_grasp
take_frames (struct mp_matcher *matcher, const struct mp_inline_stack *stack,
             bool lossy)
{
  size_t first = unprofiled_frames (matcher, stack);
  matcher->frames.length = 0;
  for (size_t i = first; i < stack->frames.length; i++)
    {
      const struct mp_source_function *function = stack->frames.at[i].function;
      uint32_t frame = mp_frame_of (matcher, &stack->frames.at[i]);
      if (frame == MP_NONE)
        return matcher->frames.length
                       && (function->drifted || function->profiled == MP_NONE)
                   ? MP_INNER_PART
                   : MP_NOTHING;
      if (frame != MP_LOST_FRAME
          && !(lossy && mp_may_be_lost (matcher, frame)))
        MP_PUSH (matcher->frames, frame);
    }
  return first ? MP_OUTER_PART : MP_WHOLE;
}

bool
mp_hand_is_on_context (struct mp_matcher *matcher)
{
  return !matcher->frames.length
         || mp_find_stacks (matcher->profile, matcher->frames.at,
                            matcher->frames.length)
                .count;
}

enum mp_grasp
mp_take_stack (struct mp_matcher *matcher, const struct mp_inline_stack *stack)
{
  enum mp_grasp grasp = take_frames (matcher, stack, false);
  /* Clang may not have inlined what GCC has.  */
  if (grasp && matcher->from_llvm && !mp_hand_is_on_context (matcher))
    grasp = take_frames (matcher, stack, true);
  return grasp;
}

/* Add to MATCHER's selection the adopted contexts that start with the frames
   in its hand.  */

static void
select_adopted (struct mp_matcher *matcher)
{
  const mp_selection *adopted = &matcher->adopted;
  struct mp_span stacks = mp_find_stacks (matcher->profile, matcher->frames.at,
                                          matcher->frames.length);
  size_t first = 0;
  for (size_t end = adopted->length; first < end;)
    {
      size_t middle = first + (end - first) / 2;
      if (adopted->at[middle].stack < stacks.first)
        first = middle + 1;
      else
        end = middle;
    }
  for (; first < adopted->length
         && adopted->at[first].stack - stacks.first < stacks.count;
       first++)
    MP_PUSH (matcher->selection, adopted->at[first]);
}

bool
mp_select_contexts (struct mp_matcher *matcher)
{
  matcher->selection.length = 0;
  if (!matcher->frames.length)
    return false;
  struct mp_span contexts = mp_find_contexts (
      matcher->profile, matcher->frames.at, matcher->frames.length);
  for (uint32_t i = contexts.first; i < contexts.first + contexts.count; i++)
    MP_PUSH (matcher->selection,
             (struct mp_selected){
                 i, mp_profile_context (matcher->profile, i).stack });
  if (matcher->adopted.length)
    select_adopted (matcher);
  return matcher->selection.length;
}

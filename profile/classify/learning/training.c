/* SPDX-License-Identifier: GPL-3.0-or-later */
/* training.c -- find out which frames would make good marks.  */

#include "profile/classify/learning/training.h"

/* Set *FRAMES to those of STACK in TRAINING, innermost first.  */

static void
list_frames (const struct mp_training *training, uint32_t stack,
             mp_indices *frames)
{
  frames->length = 0;
  for (; stack != MP_NONE; stack = training->stacks[stack].caller)
    MP_PUSH (*frames, training->stacks[stack].frame);
}

/* Update TRAITS for FRAMES, those of a context of TRAINING.  INNERMOST has
   MP_NONE for each function, and is left so.  */

static void
note_positions (const struct mp_training *training, const mp_indices *frames,
                uint32_t *innermost, struct mp_frame_traits *traits)
{
  for (size_t i = frames->length; i-- > 0;)
    if (frames->at[i] >= MP_PSEUDO_FRAMES)
      innermost[training->functions[frames->at[i]]] = i;

  /* A call is in a cycle if it leads to a function that is already active.  */
  uint32_t reentry = MP_NONE;
  for (size_t i = frames->length; i-- > 1;)
    {
      struct mp_frame_traits *frame = &traits[frames->at[i]];
      uint32_t position = innermost[training->functions[frames->at[i]]];
      uint32_t depth = frames->length - 1 - i;
      if (position < reentry)
        reentry = position;
      if (!frame->outer || depth < frame->depth)
        frame->depth = depth;
      frame->recursive |= reentry < i;
      frame->outer = true;
    }
  for (size_t i = 0; i < frames->length; i++)
    innermost[training->functions[frames->at[i]]] = MP_NONE;
}

/* Set the executions in TRAITS from TRAINING.  A profile does not count calls,
   so each stack is taken to run as often as the rarest context that has it as
   a tail.  */

static void
estimate_executions (const struct mp_training *training,
                     struct mp_frame_traits *traits)
{
  uint64_t *rarest = XCNEWVEC (uint64_t, training->stack_count);
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      uint64_t count = training->contexts[i].counters[MP_COUNT];
      for (uint32_t stack = training->contexts[i].stack;
           count && stack != MP_NONE
           && (!rarest[stack] || count < rarest[stack]);
           stack = training->stacks[stack].caller)
        rarest[stack] = count;
    }
  for (uint32_t i = 0; i < training->stack_count; i++)
    {
      uint64_t *sum = &traits[training->stacks[i].frame].executions;
      *sum = mp_saturating_add (*sum, rarest[i]);
    }
  free (rarest);
}

struct mp_frame_traits *
mp_find_frame_traits (const struct mp_training *training)
{
  struct mp_frame_traits *traits
      = XCNEWVEC (struct mp_frame_traits, training->frame_count);
  uint32_t *innermost = XNEWVEC (uint32_t, training->function_count);
  memset (innermost, 0xff, training->function_count * sizeof *innermost);
  mp_indices frames = { 0 };
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      list_frames (training, training->contexts[i].stack, &frames);
      note_positions (training, &frames, innermost, traits);
    }
  MP_RELEASE (frames);
  free (innermost);
  estimate_executions (training, traits);
  return traits;
}

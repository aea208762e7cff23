/* SPDX-License-Identifier: GPL-3.0-or-later */
/* training.h -- what the groups rule is learned from.  */

#ifndef MEMPROF_PROFILE_CLASSIFY_LEARNING_TRAINING_H
#define MEMPROF_PROFILE_CLASSIFY_LEARNING_TRAINING_H

#include "profile/indexed/read.h"

/* The records of a profile, in the order and numbering of its file.  */
struct mp_training
{
  const struct mp_totals *totals;
  /* The cold budget, as a share of the accesses.  */
  double budget;
  /* The function of each frame.  */
  uint32_t *functions;
  struct mp_stack *stacks;
  struct mp_context *contexts;
  uint32_t function_count, frame_count, stack_count, context_count;
};

/* What is known about a frame as a possible mark.  */
struct mp_frame_traits
{
  /* An estimate of how often the call runs.  */
  uint64_t executions;
  /* The fewest frames that a context has outside it.  */
  uint32_t depth;
  /* Whether it is part of a recursion cycle on some context.  */
  bool recursive;
  /* Whether it is a frame other than the innermost of some context.  */
  bool outer;
};

/* Return the traits of each frame of TRAINING, in an array that the caller
   frees.  */
extern struct mp_frame_traits *
mp_find_frame_traits (const struct mp_training *training);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* samples.h -- the training samples of the groups rule.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_SAMPLES_H
#define MEMPROF_PROFILE_CLASSIFY_SAMPLES_H

#include "profile/classify/labels.h"

/* What the groups rule is learned from: the records of a profile, in the order
   and numbering of its file.  */
struct mp_training
{
  /* The totals.  */
  const struct mp_totals *totals;
  /* The function of each frame.  */
  uint32_t *functions;
  /* The stacks.  */
  struct mp_stack *stacks;
  /* The contexts, ranked for the budget rule.  */
  struct mp_context *contexts;
  /* The number of records in each table.  */
  uint32_t function_count, frame_count, stack_count, context_count;
};

/* The contexts of one allocation site that have the same features.  */
struct mp_sample
{
  /* Its features, as a range of the features in mp_samples: the frames other
     than the innermost that may become marks, each once.  */
  size_t first, count;
  /* The sums over the contexts.  */
  struct mp_usage usage;
  /* Whether their stacks were truncated, so that they may have any other
     feature too.  */
  bool truncated;
};

/* An innermost frame with enough idle bytes to get a tree.  */
struct mp_sampled_site
{
  /* The frame.  */
  uint32_t frame;
  /* Its contexts, and the samples made of them.  */
  struct mp_span contexts, samples;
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

/* The samples of a profile.  */
struct mp_samples
{
  /* The sites, sorted by frame.  */
  MP_VEC (struct mp_sampled_site) sites;
  /* The samples of all sites.  */
  MP_VEC (struct mp_sample) samples;
  /* The features of all samples.  */
  mp_indices features;
  /* The totals of the profile, and the sums over its contexts.  */
  const struct mp_totals *totals;
  struct mp_usage heap;
  /* A group with fewer idle bytes than this is not worth any code.  */
  uint64_t min_bytes;
  /* The number of frames in the profile.  */
  uint32_t frame_count;
};

/* Return the traits of each frame of TRAINING, in an array that the caller
   frees.  */
extern struct mp_frame_traits *
mp_find_frame_traits (const struct mp_training *training);

/* Label the contexts of TRAINING, and fill SAMPLES from them.  TRAITS
   describes its frames.  */
extern void mp_collect_samples (struct mp_training *training,
                                const struct mp_frame_traits *traits,
                                struct mp_samples *samples);

/* Fill RESULT with SAMPLES, keeping only the features that are MARKS.  */
extern void mp_project_samples (const struct mp_samples *samples,
                                const mp_indices *marks,
                                struct mp_samples *result);

/* Free the memory of SAMPLES.  */
extern void mp_samples_release (struct mp_samples *samples);

#endif

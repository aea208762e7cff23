/* SPDX-License-Identifier: GPL-3.0-or-later */
/* samples.c -- the training samples of the groups rule.  */
#include "profile/classify/samples.h"
#include "profile/support/map.h"

enum
{
  /* A group is always worth its code if it has one in this many of the idle
     bytes.  */
  SIGNIFICANT_SHARE = 1024,
  /* The sites that are too small for a tree have at most one in this many of
     the idle bytes together.  */
  NEGLECTED_SHARE = 200
};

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

/* Order the numbers at LEFT and RIGHT.  */

static int
compare_numbers (const void *left, const void *right)
{
  return MP_COMPARE (*(const uint64_t *) left, *(const uint64_t *) right);
}

/* Set min_bytes in SAMPLES, given the IDLE_BYTES of each frame.  */

static void
choose_min_bytes (struct mp_samples *samples, const uint64_t *idle_bytes)
{
  MP_VEC (uint64_t) sizes = { 0 };
  for (uint32_t i = 0; i < samples->frame_count; i++)
    if (idle_bytes[i])
      MP_PUSH (sizes, idle_bytes[i]);
  MP_SORT (sizes, compare_numbers);
  samples->min_bytes = samples->heap.idle_bytes / SIGNIFICANT_SHARE + 1;
  uint64_t neglected = 0;
  for (size_t i = 0; i < sizes.length && sizes.at[i] < samples->min_bytes; i++)
    {
      neglected = mp_saturating_add (neglected, sizes.at[i]);
      if (neglected > samples->heap.idle_bytes / NEGLECTED_SHARE)
        samples->min_bytes = sizes.at[i];
    }
  MP_RELEASE (sizes);
}

/* Add SAMPLE to the last site of SAMPLES.  Its features are those from its
   FIRST on.  KNOWN maps the hashes of the samples so far to their indices.  */

static void
add_sample (struct mp_samples *samples, struct mp_map *known,
            struct mp_sample sample)
{
  struct mp_sampled_site *site = &samples->sites.at[samples->sites.length - 1];
  sample.count = samples->features.length - sample.first;
  /* The hash is a sum, as the order of the features does not matter.  */
  uint64_t hash = 0;
  for (size_t i = sample.first; i < samples->features.length; i++)
    hash += mp_mix (0, samples->features.at[i]);
  /* Idle and other contexts may share a sample, as no tree separates them.  */
  uint32_t index = mp_map_intern (
      known, mp_mix (hash, mp_pair (site->frame, sample.truncated)),
      samples->samples.length);
  if (index == samples->samples.length)
    {
      MP_PUSH (samples->samples, sample);
      site->samples.count++;
      return;
    }
  mp_add_usage (&samples->samples.at[index].usage, &sample.usage);
  samples->features.length = sample.first;
}

/* Start a site of SAMPLES for FRAME and its CONTEXTS.  */

static void
add_site (struct mp_samples *samples, uint32_t frame, struct mp_span contexts)
{
  struct mp_sampled_site site
      = { frame, contexts, { samples->samples.length, 0 } };
  MP_PUSH (samples->sites, site);
}

/* Add to SAMPLES the contexts of TRAINING whose innermost frames have enough
   IDLE_BYTES.  */

static void
add_contexts (struct mp_samples *samples, const struct mp_training *training,
              const uint64_t *idle_bytes)
{
  /* For each frame, one more than the last context that had it.  */
  uint32_t *seen = XCNEWVEC (uint32_t, training->frame_count);
  struct mp_map known = { 0 };
  uint32_t site = MP_NONE;
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      const struct mp_context *context = &training->contexts[i];
      struct mp_stack top = training->stacks[context->stack];
      if (top.frame < MP_PSEUDO_FRAMES
          || idle_bytes[top.frame] < samples->min_bytes)
        continue;
      if (top.frame != site)
        add_site (samples, top.frame, (struct mp_span){ i, 0 });
      site = top.frame;
      samples->sites.at[samples->sites.length - 1].contexts.count++;
      struct mp_sample sample
          = { .first = samples->features.length,
              .usage
              = mp_context_usage (context, samples->totals, &samples->heap),
              .truncated = context->flags & MP_CONTEXT_PARTIAL };
      while (top.caller != MP_NONE)
        {
          top = training->stacks[top.caller];
          if (top.frame >= MP_PSEUDO_FRAMES && seen[top.frame] != i + 1)
            MP_PUSH (samples->features, top.frame);
          seen[top.frame] = i + 1;
        }
      add_sample (samples, &known, sample);
    }
  mp_map_release (&known);
  free (seen);
}

void
mp_collect_samples (struct mp_training *training,
                    const struct mp_frame_traits *traits,
                    struct mp_samples *samples)
{
  *samples = (struct mp_samples){
    .totals = training->totals,
    .heap = mp_label_contexts (training->contexts, training->context_count,
                               training->totals),
    .frame_count = training->frame_count
  };
  uint64_t *idle_bytes = XCNEWVEC (uint64_t, training->frame_count);
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      const struct mp_context *context = &training->contexts[i];
      struct mp_usage usage
          = mp_context_usage (context, samples->totals, &samples->heap);
      uint32_t frame = training->stacks[context->stack].frame;
      /* A hint region around a call that calls back, as an event loop does,
         would lend its heap to the callbacks.  */
      if (!traits[frame].outer)
        idle_bytes[frame]
            = mp_saturating_add (idle_bytes[frame], usage.idle_bytes);
    }
  choose_min_bytes (samples, idle_bytes);
  add_contexts (samples, training, idle_bytes);
  free (idle_bytes);
}

void
mp_project_samples (const struct mp_samples *samples, const mp_indices *marks,
                    struct mp_samples *result)
{
  *result = (struct mp_samples){ .totals = samples->totals,
                                 .heap = samples->heap,
                                 .min_bytes = samples->min_bytes,
                                 .frame_count = samples->frame_count };
  bool *marked = XCNEWVEC (bool, samples->frame_count);
  for (size_t i = 0; i < marks->length; i++)
    marked[marks->at[i]] = true;
  struct mp_map known = { 0 };
  for (size_t i = 0; i < samples->sites.length; i++)
    {
      const struct mp_sampled_site *site = &samples->sites.at[i];
      add_site (result, site->frame, site->contexts);
      for (uint32_t j = 0; j < site->samples.count; j++)
        {
          struct mp_sample sample
              = samples->samples.at[site->samples.first + j];
          size_t first = result->features.length;
          for (size_t k = sample.first; k < sample.first + sample.count; k++)
            if (marked[samples->features.at[k]])
              MP_PUSH (result->features, samples->features.at[k]);
          sample.first = first;
          add_sample (result, &known, sample);
        }
    }
  mp_map_release (&known);
  free (marked);
}

void
mp_samples_release (struct mp_samples *samples)
{
  MP_RELEASE (samples->sites);
  MP_RELEASE (samples->samples);
  MP_RELEASE (samples->features);
}

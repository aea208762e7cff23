/* SPDX-License-Identifier: GPL-3.0-or-later */
/* labels.h -- decide whether a context or a group is cold, mostly idle or
   neither.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_LABELS_H
#define MEMPROF_PROFILE_CLASSIFY_LABELS_H

#include "profile/classify/idle.h"

/* At most this percentage of cold bytes is in use, and of mostly idle
   ones.  */
#define MP_MAX_COLD_USE_PERCENT 1
#define MP_MAX_MOSTLY_IDLE_USE_PERCENT 25

/* A mostly idle group with fewer bytes would lose its pool for a few
   pages.  */
#define MP_MIN_MOSTLY_IDLE_BYTES (UINT64_C (256) << 10)

/* The sums by which a context or a group is judged.  */
struct mp_usage
{
  /* Its weight in learning.  Long-lived data counts with its live bytes, and
     other data with all that it allocates.  */
  uint64_t bytes;
  /* Those of them that are labelled cold, and cold or mostly idle.  */
  uint64_t cold_bytes, idle_bytes;
  /* Those of long-lived contexts that have neither label, but so few accesses
     that this may be an error of sampling.  */
  uint64_t uncertain_bytes;
  /* The accesses that count, and those of them that go to idle_bytes.  */
  uint64_t accesses, idle_accesses;
  /* The allocations, and their bytes less those that realloc replaced.  */
  uint64_t allocations, allocated_bytes;
  /* The mean live bytes, times MP_WEIGHTED_BYTES_SCALE.  */
  uint64_t weighted_bytes;
  /* The settled bytes, and those that serving children used.  */
  uint64_t settled_bytes, child_bytes;
  /* What the samples reached.  */
  struct mp_reach reach;
};

/* Label each of the COUNT CONTEXTS of a profile with TOTALS, by setting the
   reason that it would have as a group of its own.  Return their sums.  */
extern struct mp_usage mp_label_contexts (struct mp_context *contexts,
                                          size_t count,
                                          const struct mp_totals *totals);

/* Return the usage of the labelled CONTEXT, in a profile with TOTALS whose
   sums are HEAP.  */
extern struct mp_usage mp_context_usage (const struct mp_context *context,
                                         const struct mp_totals *totals,
                                         const struct mp_usage *heap);

/* Add NUMERATOR / DENOMINATOR of PART to *SUM, but no more than all of it.  */
extern void mp_add_share_of_usage (struct mp_usage *sum,
                                   const struct mp_usage *part,
                                   uint64_t numerator, uint64_t denominator);

/* Add PART to *SUM.  */
extern void mp_add_usage (struct mp_usage *sum, const struct mp_usage *part);

/* Return whether GROUP is cold as a whole, or mostly idle, in a profile with
   TOTALS whose sums are HEAP.  A group may be both.  */
extern bool mp_group_is_cold (const struct mp_usage *group,
                              const struct mp_totals *totals,
                              const struct mp_usage *heap);
extern bool mp_group_is_mostly_idle (const struct mp_usage *group,
                                     const struct mp_totals *totals,
                                     const struct mp_usage *heap);

#endif

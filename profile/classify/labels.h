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

/* The default of cold-budget, as a share of the accesses.  */
#define MP_DEFAULT_BUDGET 0.03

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
  /* The idle bytes of one run.  */
  uint64_t mean_idle_bytes;
  /* As MP_PHASE_ACCESSES.  */
  uint64_t phase_accesses;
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

/* What the labels of a profile are relative to.  */
struct mp_whole_heap
{
  const struct mp_totals *totals;
  /* The sums over all contexts, and all their accesses.  */
  struct mp_usage usage;
  uint64_t all_accesses;
  /* The accesses that the cold groups may have together.  */
  uint64_t budget;
};

/* Label each of the COUNT CONTEXTS of a profile with TOTALS, by setting the
   reason that it would have as a group of its own, whatever the budget.
   Return their sums, and the share BUDGET of their accesses.  */
extern struct mp_whole_heap mp_label_contexts (struct mp_context *contexts,
                                               size_t count,
                                               const struct mp_totals *totals,
                                               double budget);

/* Return the usage of the labelled CONTEXT, which is a part of WHOLE.  */
extern struct mp_usage mp_context_usage (const struct mp_context *context,
                                         const struct mp_whole_heap *whole);

/* Add NUMERATOR / DENOMINATOR of PART to *SUM, but no more than all of it.  */
extern void mp_add_share_of_usage (struct mp_usage *sum,
                                   const struct mp_usage *part,
                                   uint64_t numerator, uint64_t denominator);

/* Add PART to *SUM.  */
extern void mp_add_usage (struct mp_usage *sum, const struct mp_usage *part);

/* Return whether GROUP, a part of WHOLE, is cold as a whole if the budget
   allows, or mostly idle.  A group may be both.  */
extern bool mp_group_is_cold (const struct mp_usage *group,
                              const struct mp_whole_heap *whole);
extern bool mp_group_is_mostly_idle (const struct mp_usage *group,
                                     const struct mp_whole_heap *whole);

/* Likewise for the second, but whatever its size and its contexts' labels.  */
extern bool mp_group_is_little_used (const struct mp_usage *group,
                                     const struct mp_whole_heap *whole);

/* Return whether REASON is the label of a context for the mostly idle
   heap.  */

static inline bool
mp_means_mostly_idle (enum mp_heap_reason reason)
{
  return reason == MP_WHY_MOSTLY_IDLE || reason == MP_WHY_WENT_IDLE;
}

/* The budget goes to the cold groups with the fewest accesses for each byte
   first.  Return for each of the COUNT GROUPS of WHOLE the smallest budget at
   which it is cold, or UINT64_MAX if it never is.  The caller frees the
   array.  */
extern uint64_t *mp_budgets_needed (const struct mp_usage *groups,
                                    size_t count,
                                    const struct mp_whole_heap *whole);

/* Return whether the program writes all pages of the blocks of CONTEXT, in a
   profile with TOTALS, and keeps using them.  */
extern bool mp_is_filled (const struct mp_context *context,
                          const struct mp_totals *totals);

#endif

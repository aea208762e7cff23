/* SPDX-License-Identifier: GPL-3.0-or-later */
/* labels.c -- decide whether a context or a group is cold, mostly idle or
   neither.

   The same tests apply to both, so that a group has enough samples where its
   contexts have too few.  A profile without a steady state is judged by the
   lifetimes and accesses of the whole run, and has nothing that is mostly
   idle.  */
#include "profile/classify/labels.h"

enum
{
  /* Cold data has at most the heap's accesses per byte divided by this.
     Mostly idle data has at most its accesses and allocations per byte times
     this; busier data gains more from a pool.  */
  DENSITY_RATIO = 4,
  /* The share of a cold group's bytes that must be labelled cold.  */
  MIN_COLD_PERCENT = 95,
  /* The share of a cold group's bytes that may be certainly not idle, and of a
     mostly idle group's.  */
  MAX_COLD_IMPURITY_PERCENT = 1,
  MAX_MOSTLY_IDLE_IMPURITY_PERCENT = 10,
  /* The label of a context with under one in this many of all accesses is
     uncertain.  Accesses are sampled, so a program with many small contexts
     has some that are not cold because a single sample fell on them.  */
  UNCERTAIN_SHARE = 16384,
  /* Data whose busy phases have more than one in this many of all accesses is
     not cold.  That is about the resolution of the timeline.  */
  PHASE_SHARE = 128,
  /* Long-lived bytes live for one part in this many of the run.  */
  LONG_LIFE_DIVISOR = 4,
  /* Filling an allocation takes one access for each word.  */
  WORD_BYTES = 8,
  /* A shorter wall-clock lifetime may be due to scheduling delays alone.  */
  MIN_WALL_LIFETIME_MS = 100,
  PERCENT = 100
};

__extension__ typedef unsigned __int128 wide;

/* Return whether PART is at most PERCENTAGE of WHOLE.  */

static bool
is_within (uint64_t part, unsigned percentage, uint64_t whole)
{
  return (wide) part * PERCENT <= (wide) whole * percentage;
}

/* Return the mean live bytes of USAGE.  */

static uint64_t
live_bytes (const struct mp_usage *usage)
{
  return usage->weighted_bytes / MP_WEIGHTED_BYTES_SCALE;
}

/* Return whether at least half of the live bytes of USAGE are settled.  */

static bool
settles (const struct mp_usage *usage)
{
  return usage->settled_bytes
         && usage->settled_bytes >= live_bytes (usage) / 2;
}

/* Return whether a large part of what USAGE allocates stays live.  */

static bool
is_long_lived (const struct mp_usage *usage)
{
  return (wide) usage->weighted_bytes * LONG_LIFE_DIVISOR
         >= (wide) usage->allocated_bytes * MP_WEIGHTED_BYTES_SCALE;
}

/* Return the settled bytes of USAGE that are in use.  */

static uint64_t
used_bytes (const struct mp_usage *usage)
{
  return mp_saturating_add (mp_estimate_used_bytes (&usage->reach),
                            usage->child_bytes);
}

/* Return whether USAGE has few accesses, in a profile whose sums are HEAP.  */

static bool
is_rarely_accessed (const struct mp_usage *usage, const struct mp_usage *heap)
{
  return (wide) usage->accesses * heap->weighted_bytes
         <= (wide) heap->accesses * usage->weighted_bytes / DENSITY_RATIO;
}

/* Return whether USAGE has far more than its share of the accesses or of the
   allocations of HEAP.  */

static bool
is_busy (const struct mp_usage *usage, const struct mp_usage *heap)
{
  return (wide) usage->accesses * heap->weighted_bytes / DENSITY_RATIO
             > (wide) heap->accesses * usage->weighted_bytes
         || (!is_long_lived (usage)
             && (wide) usage->allocations * heap->weighted_bytes
                        / DENSITY_RATIO
                    > (wide) heap->allocations * usage->weighted_bytes);
}

/* Return the label for USAGE, which is a part of WHOLE.  */

static enum mp_heap_reason
judge (const struct mp_usage *usage, const struct mp_whole_heap *whole)
{
  const struct mp_usage *heap = &whole->usage;
  if (!mp_has_steady_state (whole->totals))
    return !usage->weighted_bytes || !is_long_lived (usage)
               ? MP_WHY_SHORT_LIVED
           : is_rarely_accessed (usage, heap) ? MP_WHY_IDLE
                                              : MP_WHY_IN_USE;
  if (!settles (usage))
    return MP_WHY_SHORT_LIVED;
  uint64_t used = used_bytes (usage);
  if (is_within (used, MP_MAX_COLD_USE_PERCENT, usage->settled_bytes)
      && is_long_lived (usage) && is_rarely_accessed (usage, heap))
    return usage->phase_accesses > whole->all_accesses / PHASE_SHARE
               ? MP_WHY_WENT_IDLE
               : MP_WHY_IDLE;
  if (is_within (used, MP_MAX_MOSTLY_IDLE_USE_PERCENT, usage->settled_bytes))
    return is_busy (usage, heap) ? MP_WHY_BUSY : MP_WHY_MOSTLY_IDLE;
  return is_within (mp_estimate_used_bytes (&usage->reach),
                    MP_MAX_MOSTLY_IDLE_USE_PERCENT, usage->settled_bytes)
             ? MP_WHY_USED_BY_CHILDREN
             : MP_WHY_IN_USE;
}

/* Return the share of VALUE that NUMERATOR is of DENOMINATOR, but no more than
   all.  */

static inline uint64_t
scale (uint64_t value, uint64_t numerator, uint64_t denominator)
{
  return numerator < denominator
             ? (uint64_t) ((wide) value * numerator / denominator)
             : value;
}

/* Return the accesses to CONTEXT, but for those that fill each allocation,
   which cost the same wherever it is placed.  */

static uint64_t
charged_accesses (const struct mp_context *context)
{
  uint64_t filling = context->counters[MP_BYTES] / WORD_BYTES;
  uint64_t accesses = context->counters[MP_ACCESSES];
  return accesses > filling ? accesses - filling : 0;
}

/* Return the accesses to CONTEXT in the steady state.  Its counter has those
   to settled allocations.  A context that goes on allocating is also charged
   for what it does with the new ones, beyond filling them.  */

static uint64_t
steady_accesses (const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  uint64_t to_settled = counters[MP_STEADY_ACCESSES];
  uint64_t all = charged_accesses (context);
  if (all <= to_settled
      || counters[MP_STEADY_BYTES] <= counters[MP_SETTLED_BYTES])
    return to_settled;
  /* Each new byte is unsettled for a known share of the steady state.  */
  return to_settled
         + scale (all - to_settled,
                  counters[MP_STEADY_BYTES] - counters[MP_SETTLED_BYTES],
                  counters[MP_BYTES] / MP_SETTLING_DIVISOR);
}

/* Return those sums of CONTEXT that do not depend on its label, in a profile
   with TOTALS.  */

static struct mp_usage
measure (const struct mp_context *context, const struct mp_totals *totals)
{
  const uint64_t *counters = context->counters;
  struct mp_usage usage = { .accesses = charged_accesses (context),
                            .allocations = counters[MP_COUNT],
                            .allocated_bytes = counters[MP_BYTES] };
  if (!mp_has_steady_state (totals))
    {
      /* Logical time does not depend on the load of the machine.  But an
         allocation that outlasts a long wait is long-lived too.  */
      usage.weighted_bytes = counters[MP_LOGICAL_WEIGHTED_BYTES];
      if (!is_long_lived (&usage)
          && counters[MP_LIFETIME_MS]
                 >= (wide) counters[MP_COUNT] * MIN_WALL_LIFETIME_MS)
        usage.weighted_bytes = counters[MP_WALL_WEIGHTED_BYTES];
      return usage;
    }
  if (counters[MP_REALLOCATED_BYTES] <= usage.allocated_bytes)
    usage.allocated_bytes -= counters[MP_REALLOCATED_BYTES];
  if (__builtin_mul_overflow (counters[MP_STEADY_BYTES],
                              MP_WEIGHTED_BYTES_SCALE, &usage.weighted_bytes))
    usage.weighted_bytes = UINT64_MAX;
  usage.settled_bytes = counters[MP_SETTLED_BYTES];
  usage.reach = mp_reach_of (counters);
  usage.phase_accesses = counters[MP_PHASE_ACCESSES];
  if (mp_children_serve (totals))
    usage.child_bytes = counters[MP_CHILD_USED_BYTES];
  if (settles (&usage))
    usage.accesses = steady_accesses (context);
  return usage;
}

/* Return the label of CONTEXT, which is a part of WHOLE.  */

static enum mp_heap_reason
label (const struct mp_context *context, const struct mp_whole_heap *whole)
{
  struct mp_usage usage = measure (context, whole->totals);
  if (!usage.allocations)
    return MP_WHY_NO_ALLOCATIONS;
  if (context->flags & MP_CONTEXT_PARTIAL)
    return MP_WHY_PARTIAL;
  if (context->flags & MP_CONTEXT_UNSEEN)
    return MP_WHY_UNSEEN;
  return judge (&usage, whole);
}

struct mp_whole_heap
mp_label_contexts (struct mp_context *contexts, size_t count,
                   const struct mp_totals *totals, double budget)
{
  struct mp_whole_heap measured = { .totals = totals };
  for (size_t i = 0; i < count; i++)
    {
      struct mp_usage usage = measure (&contexts[i], totals);
      mp_add_usage (&measured.usage, &usage);
      measured.all_accesses = mp_saturating_add (
          measured.all_accesses, contexts[i].counters[MP_ACCESSES]);
    }
  struct mp_whole_heap whole
      = { .totals = totals, .all_accesses = measured.all_accesses };
  for (size_t i = 0; i < count; i++)
    {
      contexts[i].reason = label (&contexts[i], &measured);
      struct mp_usage usage = mp_context_usage (&contexts[i], &measured);
      mp_add_usage (&whole.usage, &usage);
    }
  /* UINT64_MAX stands for a budget that no option gives.  */
  double accesses = budget * (double) whole.usage.accesses;
  whole.budget = accesses < 0x1p64 ? (uint64_t) accesses : UINT64_MAX - 1;
  return whole;
}

struct mp_usage
mp_context_usage (const struct mp_context *context,
                  const struct mp_whole_heap *whole)
{
  struct mp_usage usage = measure (context, whole->totals);
  bool cold = context->reason == MP_WHY_IDLE
              || context->reason == MP_WHY_OVER_BUDGET;
  bool idle = cold || mp_means_mostly_idle (context->reason);
  bool uncertain
      = (context->reason == MP_WHY_IN_USE || context->reason == MP_WHY_BUSY)
        && is_long_lived (&usage)
        && usage.accesses < whole->usage.accesses / UNCERTAIN_SHARE;
  usage.bytes = usage.allocated_bytes;
  if (mp_has_steady_state (whole->totals)
      && (idle || uncertain || live_bytes (&usage) > usage.bytes))
    usage.bytes = live_bytes (&usage);
  usage.cold_bytes = cold ? usage.bytes : 0;
  usage.idle_bytes = idle ? usage.bytes : 0;
  usage.mean_idle_bytes = idle ? mp_steady_bytes (whole->totals, context) : 0;
  usage.uncertain_bytes = uncertain ? usage.bytes : 0;
  usage.idle_accesses = idle ? usage.accesses : 0;
  return usage;
}

void
mp_add_share_of_usage (struct mp_usage *sum, const struct mp_usage *part,
                       uint64_t numerator, uint64_t denominator)
{
#define ADD(field)                                                            \
  sum->field = mp_saturating_add (                                            \
      sum->field, scale (part->field, numerator, denominator))
  ADD (bytes);
  ADD (cold_bytes);
  ADD (idle_bytes);
  ADD (uncertain_bytes);
  ADD (mean_idle_bytes);
  ADD (phase_accesses);
  ADD (accesses);
  ADD (idle_accesses);
  ADD (allocations);
  ADD (allocated_bytes);
  ADD (weighted_bytes);
  ADD (settled_bytes);
  ADD (child_bytes);
  ADD (reach.reached_bytes);
  ADD (reach.once_bytes);
  ADD (reach.twice_bytes);
  ADD (reach.unsampled_bytes);
#undef ADD
}

void
mp_add_usage (struct mp_usage *sum, const struct mp_usage *part)
{
  mp_add_share_of_usage (sum, part, 1, 1);
}

/* Return whether at most PERCENTAGE of the bytes of GROUP are certainly not
   idle.  */

static bool
is_pure (const struct mp_usage *group, unsigned percentage)
{
  return is_within (group->bytes - group->idle_bytes - group->uncertain_bytes,
                    percentage, group->bytes);
}

bool
mp_group_is_cold (const struct mp_usage *group,
                  const struct mp_whole_heap *whole)
{
  return group->cold_bytes
         && is_within (group->bytes - group->cold_bytes,
                       PERCENT - MIN_COLD_PERCENT, group->bytes)
         && is_pure (group, MAX_COLD_IMPURITY_PERCENT)
         && judge (group, whole) == MP_WHY_IDLE;
}

bool
mp_group_is_little_used (const struct mp_usage *group,
                         const struct mp_whole_heap *whole)
{
  enum mp_heap_reason reason = judge (group, whole);
  return reason == MP_WHY_IDLE || mp_means_mostly_idle (reason);
}

bool
mp_group_is_mostly_idle (const struct mp_usage *group,
                         const struct mp_whole_heap *whole)
{
  return mp_group_is_little_used (group, whole)
         && group->mean_idle_bytes >= MP_MIN_MOSTLY_IDLE_BYTES
         && is_pure (group, MAX_MOSTLY_IDLE_IMPURITY_PERCENT);
}

/* Order the groups that LEFT and RIGHT point to by their accesses for each
   byte.  */

static int
compare_density (const void *left, const void *right)
{
  const struct mp_usage *a = *(const struct mp_usage *const *) left;
  const struct mp_usage *b = *(const struct mp_usage *const *) right;
  int order = MP_COMPARE ((wide) a->accesses * b->weighted_bytes,
                          (wide) b->accesses * a->weighted_bytes);
  return order ? order : MP_COMPARE (a, b);
}

uint64_t *
mp_budgets_needed (const struct mp_usage *groups, size_t count,
                   const struct mp_whole_heap *whole)
{
  uint64_t *needed = XNEWVEC (uint64_t, count);
  MP_VEC (const struct mp_usage *) cold = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      needed[i] = UINT64_MAX;
      if (mp_group_is_cold (&groups[i], whole))
        MP_PUSH (cold, &groups[i]);
    }
  MP_SORT (cold, compare_density);
  uint64_t spent = 0;
  for (size_t i = 0; i < cold.length; i++)
    needed[cold.at[i] - groups] = spent
        = mp_saturating_add (spent, cold.at[i]->accesses);
  MP_RELEASE (cold);
  return needed;
}

bool
mp_is_filled (const struct mp_context *context, const struct mp_totals *totals)
{
  struct mp_usage usage = measure (context, totals);
  /* Only samples of settled blocks say which pages are in use.  */
  return settles (&usage) ? used_bytes (&usage) >= usage.settled_bytes / 2
                          : context->counters[MP_ACCESSES]
                                >= usage.allocated_bytes / WORD_BYTES / 2;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* labels.c -- decide whether a context or a group is cold, mostly idle or
   neither.

   The same tests apply to both, so that a group has enough samples where its
   contexts have too few.  A profile without a steady state takes its labels
   from the budget rule, and has nothing that is mostly idle.  */
#include "profile/classify/labels.h"
#include "profile/classify/budget.h"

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
  return (wide) usage->weighted_bytes * (unsigned) (1 / MP_MIN_SHARE_OF_RUN)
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
  return usage->accesses <= mp_default_budget (heap->accesses)
         && (wide) usage->accesses * heap->weighted_bytes
                <= (wide) heap->accesses * usage->weighted_bytes
                       / DENSITY_RATIO;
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

/* Return what the steady state shows of USAGE, in a profile whose sums are
   HEAP.  */

static enum mp_heap_reason
judge (const struct mp_usage *usage, const struct mp_usage *heap)
{
  if (!settles (usage))
    return MP_WHY_SHORT_LIVED;
  uint64_t used = used_bytes (usage);
  if (is_within (used, MP_MAX_COLD_USE_PERCENT, usage->settled_bytes)
      && is_long_lived (usage) && is_rarely_accessed (usage, heap))
    return MP_WHY_IDLE;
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

/* Return the accesses to CONTEXT in the steady state.  Its counter has those
   to settled allocations.  A context that goes on allocating is also charged
   for what it does with the new ones, beyond filling them.  */

static uint64_t
steady_accesses (const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  uint64_t to_settled = counters[MP_STEADY_ACCESSES];
  uint64_t all = mp_charged_accesses (context);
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
  struct mp_usage usage = { .accesses = mp_charged_accesses (context),
                            .allocations = counters[MP_COUNT],
                            .allocated_bytes = counters[MP_BYTES] };
  if (!mp_has_steady_state (totals))
    {
      usage.weighted_bytes = mp_budget_weighted_bytes (context);
      return usage;
    }
  if (counters[MP_REALLOCATED_BYTES] <= usage.allocated_bytes)
    usage.allocated_bytes -= counters[MP_REALLOCATED_BYTES];
  if (__builtin_mul_overflow (counters[MP_STEADY_BYTES],
                              MP_WEIGHTED_BYTES_SCALE, &usage.weighted_bytes))
    usage.weighted_bytes = UINT64_MAX;
  usage.settled_bytes = counters[MP_SETTLED_BYTES];
  usage.reach = mp_reach_of (counters);
  if (mp_children_serve (totals))
    usage.child_bytes = counters[MP_CHILD_USED_BYTES];
  if (settles (&usage))
    usage.accesses = steady_accesses (context);
  return usage;
}

/* Return the label of CONTEXT, in a profile with TOTALS whose sums are
   HEAP.  */

static enum mp_heap_reason
label (const struct mp_context *context, const struct mp_totals *totals,
       const struct mp_usage *heap)
{
  struct mp_usage usage = measure (context, totals);
  if (!usage.allocations)
    return MP_WHY_NO_ALLOCATIONS;
  if (context->flags & MP_CONTEXT_PARTIAL)
    return MP_WHY_PARTIAL;
  if (context->flags & MP_CONTEXT_UNSEEN)
    return MP_WHY_UNSEEN;
  if (mp_has_steady_state (totals))
    return judge (&usage, heap);
  if (context->budget_needed <= mp_default_budget (heap->accesses))
    return MP_WHY_IDLE;
  return is_long_lived (&usage) ? MP_WHY_IN_USE : MP_WHY_SHORT_LIVED;
}

struct mp_usage
mp_label_contexts (struct mp_context *contexts, size_t count,
                   const struct mp_totals *totals)
{
  struct mp_usage measured = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      struct mp_usage usage = measure (&contexts[i], totals);
      mp_add_usage (&measured, &usage);
    }
  struct mp_usage heap = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      contexts[i].reason = label (&contexts[i], totals, &measured);
      struct mp_usage usage
          = mp_context_usage (&contexts[i], totals, &measured);
      mp_add_usage (&heap, &usage);
    }
  return heap;
}

struct mp_usage
mp_context_usage (const struct mp_context *context,
                  const struct mp_totals *totals, const struct mp_usage *heap)
{
  struct mp_usage usage = measure (context, totals);
  bool idle = context->reason == MP_WHY_IDLE
              || context->reason == MP_WHY_MOSTLY_IDLE;
  bool uncertain
      = (context->reason == MP_WHY_IN_USE || context->reason == MP_WHY_BUSY)
        && is_long_lived (&usage)
        && usage.accesses < heap->accesses / UNCERTAIN_SHARE;
  usage.bytes = usage.allocated_bytes;
  if (mp_has_steady_state (totals)
      && (idle || uncertain || live_bytes (&usage) > usage.bytes))
    usage.bytes = live_bytes (&usage);
  usage.cold_bytes = context->reason == MP_WHY_IDLE ? usage.bytes : 0;
  usage.idle_bytes = idle ? usage.bytes : 0;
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
mp_group_is_cold (const struct mp_usage *group, const struct mp_totals *totals,
                  const struct mp_usage *heap)
{
  return group->cold_bytes
         && is_within (group->bytes - group->cold_bytes,
                       PERCENT - MIN_COLD_PERCENT, group->bytes)
         && is_pure (group, MAX_COLD_IMPURITY_PERCENT)
         && (mp_has_steady_state (totals)
                 ? judge (group, heap) == MP_WHY_IDLE
                 : is_long_lived (group) && is_rarely_accessed (group, heap));
}

bool
mp_group_is_mostly_idle (const struct mp_usage *group,
                         const struct mp_totals *totals,
                         const struct mp_usage *heap)
{
  enum mp_heap_reason reason = judge (group, heap);
  return (reason == MP_WHY_IDLE || reason == MP_WHY_MOSTLY_IDLE)
         && mp_mean_over_runs (totals, group->idle_bytes)
                >= MP_MIN_MOSTLY_IDLE_BYTES
         && is_pure (group, MAX_MOSTLY_IDLE_IMPURITY_PERCENT);
}

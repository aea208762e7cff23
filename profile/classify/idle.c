/* SPDX-License-Identifier: GPL-3.0-or-later */
/* idle.c -- estimate how much of the live heap is idle in the steady state.

   Samples reach only some of the memory that is in use, and the repeats among
   them tell how much they missed.  If a few allocations get all the accesses,
   the samples keep falling on the same ones.  If all are in use, however
   lightly, nearly every sample falls on a new one.  */
#include "profile/classify/idle.h"

enum
{
  PAGE_BYTES = 4096,
  /* Compressing a snapshot can take more work than serving did, but the parent
     of workers does next to none.  */
  SERVING_RATIO = 8,
  WORD_BYTES = 8,
  /* The unit of a run's weight, and its limit.  */
  WEIGHT_SHIFT = 24,
  MAX_WEIGHT_BITS = 48,
  /* The width of MP_WEIGHED_LIVE_LOW in one run.  */
  LOW_BITS = 40
};

__extension__ typedef unsigned __int128 wide;

struct mp_reach
mp_reach_of (const uint64_t *counters)
{
  struct mp_reach reach
      = { counters[MP_REACHED_BYTES], counters[MP_ONCE_BYTES],
          counters[MP_TWICE_BYTES], counters[MP_UNSAMPLED_BYTES] };
  /* Where most units repeat, it is chance if none does so just once.  Count
     one, as the bias-corrected form of Chao's estimator does, or a stray
     sample would stand for thousands of units.  */
  if (!reach.twice_bytes && reach.once_bytes
      && reach.once_bytes < reach.reached_bytes / 2)
    {
      uint64_t unit = counters[MP_COUNT]
                          ? counters[MP_BYTES] / counters[MP_COUNT]
                          : reach.once_bytes;
      reach.twice_bytes = unit < PAGE_BYTES ? unit : PAGE_BYTES;
    }
  return reach;
}

uint64_t
mp_estimate_used_bytes (const struct mp_reach *reach)
{
  /* By Good and Turing, the units without a sample had about as many accesses
     as those with one, so at most that many were in use.  Chao's estimator
     gives their number where there are repeats.  */
  wide missed = reach->unsampled_bytes;
  if (reach->twice_bytes)
    {
      wide chao = (wide) reach->once_bytes * reach->once_bytes
                  / reach->twice_bytes / 2;
      missed = chao < missed ? chao : missed;
    }
  return mp_saturating_add (reach->reached_bytes, (uint64_t) missed);
}

bool
mp_has_steady_state (const struct mp_totals *totals)
{
  return totals->runs && totals->steady_runs == totals->runs;
}

bool
mp_children_serve (const struct mp_totals *totals)
{
  return totals->child_work / SERVING_RATIO > totals->parent_work;
}

/* Return the runs in TOTALS that were not forked.  */

static uint64_t
root_runs (const struct mp_totals *totals)
{
  return totals->runs > totals->forked_runs
             ? totals->runs - totals->forked_runs
             : 0;
}

static uint64_t
saturate (wide value)
{
  return value >> 64 ? UINT64_MAX : (uint64_t) value;
}

void
mp_weigh_runs (struct mp_totals *totals)
{
  uint64_t runs = root_runs (totals);
  uint64_t peak = totals->peak_live_bytes;
  wide weight = (wide) peak
                    * mp_saturating_add (totals->parent_work / (runs + !runs),
                                         peak / WORD_BYTES)
                >> WEIGHT_SHIFT;
  if (weight >> MAX_WEIGHT_BITS)
    weight = (wide) 1 << MAX_WEIGHT_BITS;
  totals->weight = saturate ((weight + 1) * runs);
  totals->forking_runs = runs;
}

void
mp_set_live_bytes (const struct mp_totals *totals, struct mp_context *context,
                   uint64_t bytes)
{
  uint64_t runs = root_runs (totals);
  wide product = runs ? (wide) bytes * (totals->weight / runs) : 0;
  context->counters[MP_WEIGHED_LIVE_LOW] = product % ((wide) 1 << LOW_BITS);
  context->counters[MP_WEIGHED_LIVE_HIGH] = saturate (product >> LOW_BITS);
  context->counters[MP_CHILD_LIVE_BYTES] = runs ? 0 : bytes;
}

uint64_t
mp_steady_bytes (const struct mp_totals *totals,
                 const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  if (!mp_has_steady_state (totals))
    return 0;
  if (!totals->is_weighted)
    return counters[MP_STEADY_BYTES]
           / (root_runs (totals) + !root_runs (totals));
  wide weighed = ((wide) counters[MP_WEIGHED_LIVE_HIGH] << LOW_BITS)
                 + counters[MP_WEIGHED_LIVE_LOW];
  return saturate (weighed / (totals->weight + !totals->weight)
                   + counters[MP_CHILD_LIVE_BYTES]
                         / (totals->forking_runs + !totals->forking_runs));
}

uint64_t
mp_idle_bytes (const struct mp_totals *totals,
               const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  struct mp_reach reach = mp_reach_of (counters);
  uint64_t used = mp_saturating_add (
      mp_estimate_used_bytes (&reach),
      mp_children_serve (totals) ? counters[MP_CHILD_USED_BYTES] : 0);
  if ((context->flags & MP_CONTEXT_UNSEEN) || used > counters[MP_SETTLED_BYTES]
      || !counters[MP_STEADY_BYTES])
    return 0;
  return saturate ((wide) (counters[MP_SETTLED_BYTES] - used)
                   * mp_steady_bytes (totals, context)
                   / counters[MP_STEADY_BYTES]);
}

uint64_t
mp_idle_page_bytes (const struct mp_totals *totals,
                    const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  uint64_t idle = mp_idle_bytes (totals, context);
  if (!idle || !counters[MP_COUNT] || counters[MP_BYTES] < counters[MP_COUNT])
    return idle;

  /* Raise the idle share to the power of an allocation's neighbors.  */
  uint64_t settled = saturate ((wide) counters[MP_SETTLED_BYTES]
                               * mp_steady_bytes (totals, context)
                               / counters[MP_STEADY_BYTES]);
  double share = (double) idle / (double) settled;
  double chance = 1;
  for (uint64_t neighbors
       = PAGE_BYTES / (counters[MP_BYTES] / counters[MP_COUNT] + 1);
       neighbors; neighbors /= 2)
    {
      if (neighbors % 2)
        chance *= share;
      share *= share;
    }
  return chance < 1 ? (uint64_t) ((double) idle * chance) : idle;
}

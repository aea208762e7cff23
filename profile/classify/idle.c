/* SPDX-License-Identifier: GPL-3.0-or-later */
/* idle.c -- estimate how much of the live heap is idle in the steady state.

   Samples reach only some of the memory that is in use, and the repeats among
   them tell how much they missed.  If a few allocations get all the accesses,
   the samples keep falling on the same ones.  If all are in use, however
   lightly, nearly every sample falls on a new one.  */
#include "profile/classify/idle.h"

enum
{
  PAGE_BYTES = 4096
};

__extension__ typedef unsigned __int128 wide;

struct mp_reach
mp_reach_of (const uint64_t *counters)
{
  return (struct mp_reach){ counters[MP_REACHED_BYTES],
                            counters[MP_ONCE_BYTES], counters[MP_TWICE_BYTES],
                            counters[MP_UNSAMPLED_BYTES] };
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
  return totals->child_work > totals->parent_work;
}

uint64_t
mp_mean_over_runs (const struct mp_totals *totals, uint64_t sum)
{
  if (!mp_has_steady_state (totals))
    return 0;
  return totals->runs > totals->forked_runs
             ? sum / (totals->runs - totals->forked_runs)
             : sum;
}

uint64_t
mp_steady_bytes (const struct mp_totals *totals,
                 const struct mp_context *context)
{
  return mp_mean_over_runs (totals, context->counters[MP_STEADY_BYTES]);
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
  return (context->flags & MP_CONTEXT_UNSEEN)
                 || used > counters[MP_SETTLED_BYTES]
             ? 0
             : mp_mean_over_runs (totals, counters[MP_SETTLED_BYTES] - used);
}

uint64_t
mp_idle_page_bytes (const struct mp_totals *totals,
                    const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  uint64_t idle = mp_idle_bytes (totals, context);
  uint64_t settled = mp_mean_over_runs (totals, counters[MP_SETTLED_BYTES]);
  if (!idle || !counters[MP_COUNT] || counters[MP_BYTES] < counters[MP_COUNT])
    return idle;

  /* Raise the idle share to the power of an allocation's neighbors.  */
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

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* idle.h -- estimate how much of the live heap is idle in the steady
   state.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_IDLE_H
#define MEMPROF_PROFILE_CLASSIFY_IDLE_H

#include "profile/indexed/read.h"

__BEGIN_DECLS

/* What the samples of the steady state reached, in one context or summed over
   several.  See mp_raw_usage.  */
struct mp_reach
{
  uint64_t reached_bytes, once_bytes, twice_bytes, unsampled_bytes;
};

/* Return the reach in a context's COUNTERS.  */
extern struct mp_reach mp_reach_of (const uint64_t *counters);

/* Return how many bytes were in use if the samples had REACH.  That includes
   those that no sample happened to fall on, so it may exceed the live bytes of
   a small context.  */
extern uint64_t mp_estimate_used_bytes (const struct mp_reach *reach);

/* Return whether every run of a profile with TOTALS has a steady state.  If
   not, the functions below return 0.  */
extern bool mp_has_steady_state (const struct mp_totals *totals);

/* Return whether the forked children in a profile with TOTALS did far more
   work than their parents did after loading, as a daemon or a pool of workers
   does. Only then does their use of inherited memory count.  */
extern bool mp_children_serve (const struct mp_totals *totals);

/* Give the runs in TOTALS their weight, which is their heap times their work.
   So many trivial runs change nothing.  */
extern void mp_weigh_runs (struct mp_totals *totals);

/* Note in CONTEXT that it had so many live BYTES, summed over those runs.  */
extern void mp_set_live_bytes (const struct mp_totals *totals,
                               struct mp_context *context, uint64_t bytes);

/* Return the live bytes of CONTEXT in the steady state, as the weighted mean
   over the runs of a profile with TOTALS.  A forked child counts as a part of
   its parent.  */
extern uint64_t mp_steady_bytes (const struct mp_totals *totals,
                                 const struct mp_context *context);

/* Likewise for those of them that are in idle allocations, or in the idle
   pages of large ones.  Memory that uninstrumented code may use is not
   idle.  */
extern uint64_t mp_idle_bytes (const struct mp_totals *totals,
                               const struct mp_context *context);

/* Likewise for those that can leave RAM because all of their page is idle.
   This assumes that the allocations in use are scattered at random among the
   others of CONTEXT.  */
extern uint64_t mp_idle_page_bytes (const struct mp_totals *totals,
                                    const struct mp_context *context);

__END_DECLS

#endif

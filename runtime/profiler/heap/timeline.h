/* SPDX-License-Identifier: MIT */
/* timeline.h -- each context's live bytes over time.

   Nothing visits all contexts during the run.  A new peak, a fork and a new
   tick of the timeline's clock each advance mp_stamp.  A context's bytes have
   not changed since its own stamp, so they are saved just before their next
   change, or are still there at the dump.  */

#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_TIMELINE_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_TIMELINE_H

#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/threads.h"

#pragma GCC visibility push(hidden)

/* The current stamp, and those of the last peak and the last fork.  */
extern _Atomic uint32_t mp_stamp, mp_peak_stamp, mp_fork_stamp;

/* For each slice, one more than the wall time from the profile's start at
   which it was first seen, or 0.  */
extern _Atomic uint64_t mp_slice_ms[1 << MP_SLICE_BITS];

/* The lengths of the steps of both clocks, as shifts.  */
struct mp_steps
{
  int logical, ms;
};

/* Return the steps of a run that has lasted for LENGTH.  */
extern struct mp_steps mp_steps_for (struct mp_time length);

/* Set *STAMP to a new stamp.  */

static inline void
mp_take_stamp (_Atomic uint32_t *stamp)
{
  *stamp = ++mp_stamp;
}

/* Bring the slice of SELF and the timeline's clock up to NOW.  */
extern void mp_advance_clock (struct mp_thread *self, struct mp_time now);

/* Save the live bytes in COUNTERS of SELF, which are about to change.  */
extern void mp_save_live_bytes (struct mp_thread *self,
                                struct mp_counters *counters);

/* Add BYTES to the live ones in COUNTERS of SELF.  */

static inline void
mp_change_live_bytes (struct mp_thread *self, struct mp_counters *counters,
                      int64_t bytes)
{
  if (MP_UNLIKELY (counters->stamp
                   != atomic_load_explicit (&mp_stamp, memory_order_relaxed)))
    mp_save_live_bytes (self, counters);
  counters->live += bytes;
}

/* Add to CHANGES what COUNTERS of THREAD have changed in each interval, with
   these STEPS.  Add to SIZES what they had at each moment.  */
extern void mp_add_history (const struct mp_thread *thread,
                            const struct mp_counters *counters,
                            struct mp_steps steps, int64_t *changes,
                            struct mp_raw_sizes *sizes);

/* Start the timeline again.  The world must be stopped.  */
extern void mp_restart_timeline (void);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* clock.h -- the profiler's two clocks.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_CLOCK_H
#define MEMPROF_RUNTIME_PROFILER_STATE_CLOCK_H

#include <stdatomic.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* A point in time, or a duration, by both clocks.  */
struct mp_time
{
  /* Wall time in milliseconds.  */
  uint64_t ms;
  /* Logical time, which ticks once for each access and each allocation.  */
  uint64_t logical;
};

/* The logical time of the process.  */
extern _Atomic uint64_t mp_logical_time;

/* Logical time may advance in batches as large as its value shifted right by
 * this many bits.  */
#define MP_LOGICAL_PRECISION_BITS 17

/* When the profile began.  */
extern struct mp_time mp_epoch;

/* Return the milliseconds of a monotonic clock.  */
extern uint64_t mp_clock_ms (void);

/* Return the time now.  */

static inline struct mp_time
mp_now (void)
{
  return (struct mp_time){ mp_clock_ms (),
                           atomic_load_explicit (&mp_logical_time,
                                                 memory_order_relaxed) };
}

#pragma GCC visibility pop

#endif

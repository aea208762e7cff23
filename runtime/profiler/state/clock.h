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
   this many bits.  */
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

/* The logical time since the profile began is also told in slices, which fit
   into an allocation's header.  Each doubling of the time has 2 to the power
   MP_SLICE_PRECISION of them.  */
#define MP_SLICE_BITS 12
#define MP_SLICE_PRECISION 6

/* Return the slice that has TIME, which counts from the profile's start.  */

static inline uint32_t
mp_slice_of (uint64_t time)
{
  int shift = 63 - MP_SLICE_PRECISION
              - __builtin_clzll (time | 1 << MP_SLICE_PRECISION);
  return (shift << MP_SLICE_PRECISION) + (uint32_t) (time >> shift);
}

/* Return the time at which SLICE starts.  */

static inline uint64_t
mp_slice_start (uint32_t slice)
{
  uint32_t doublings = slice % (1 << MP_SLICE_BITS) >> MP_SLICE_PRECISION;
  uint32_t shift = doublings - (doublings != 0);
  return (uint64_t) (slice - (shift << MP_SLICE_PRECISION)) << shift;
}

/* Return the logical time from the profile's start up to LOGICAL.  */

static inline uint64_t
mp_elapsed (uint64_t logical)
{
  /* Another thread may have reset the profile since LOGICAL was read.  */
  uint64_t start = __atomic_load_n (&mp_epoch.logical, __ATOMIC_RELAXED);
  return logical > start ? logical - start : 0;
}

#pragma GCC visibility pop

#endif

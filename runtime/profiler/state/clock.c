/* SPDX-License-Identifier: MIT */
/* clock.c -- the profiler's two clocks.  */
#include "runtime/profiler/state/clock.h"
#include <time.h>

/* Every thread reads it at each allocation, so it has a cache line to
   itself.  */
_Alignas(64) _Atomic uint64_t mp_logical_time;
_Alignas(64) struct mp_time mp_epoch;

uint64_t
mp_clock_ms (void)
{
  /* It steps by a few milliseconds, and costs a third of the exact one.  */
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return (uint64_t) now.tv_sec * 1000 + (uint32_t) now.tv_nsec / 1000000;
}

/* SPDX-License-Identifier: MIT */
/* clock.c -- the profiler's two clocks.  */
#include "runtime/profiler/state/clock.h"
#include <time.h>

/* Every thread reads the logical time at each allocation, so it has a cache
   line to itself.  */
_Alignas(64) _Atomic uint64_t mp_logical_time;
_Alignas(64) struct mp_time mp_epoch;

uint64_t
mp_clock_ms (void)
{
  /* The coarse clock has a resolution of a few milliseconds, and costs a third
     as much as the precise one.  */
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return (uint64_t) now.tv_sec * 1000 + (uint32_t) now.tv_nsec / 1000000;
}

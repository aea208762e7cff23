/* SPDX-License-Identifier: MIT */
/* allocations.h -- record each allocation and each free.  common/malloc-api.h
 * declares mp_allocate and mp_reallocate.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_ALLOCATIONS_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_ALLOCATIONS_H

#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/counters.h"
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Do as free, and as malloc_usable_size, with PTR.  */
extern void mp_release (void *ptr);
extern size_t mp_usable_size (void *ptr);

/* Return whether PTR is a live allocation that mp_allocate made.  */
extern bool mp_is_tracked (void *ptr);

/* Add each live allocation to its context's element of COUNTERS, as if it were
   freed at NOW.  The world must be stopped.  */
extern void mp_count_live_allocations (struct mp_counters *counters,
                                       struct mp_time now);

/* Treat each live allocation as if it had been made at NOW.  The world must be
   stopped.  */
extern void mp_restart_live_allocations (struct mp_time now);

#pragma GCC visibility pop

#endif

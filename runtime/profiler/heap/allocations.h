/* SPDX-License-Identifier: MIT */
/* allocations.h -- record each allocation and each free.  common/malloc-api.h
   declares mp_allocate and mp_reallocate.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_ALLOCATIONS_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_ALLOCATIONS_H

#include "runtime/profiler/heap/shadow.h"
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

/* Add the live allocation with HEADER to COUNTERS, as if it were freed at
   NOW.  */
extern void mp_count_as_freed (struct mp_counters *counters,
                               const struct mp_header *header,
                               struct mp_time now);

/* Let the profile begin now, and forget all that was counted.  The world must
   be stopped.  */
extern void mp_start_history (void);

/* Treat each live allocation as if it had been made at NOW.  The world must be
   stopped.  */
extern void mp_restart_live_allocations (struct mp_time now);

#pragma GCC visibility pop

#endif

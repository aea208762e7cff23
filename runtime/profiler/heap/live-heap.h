/* SPDX-License-Identifier: MIT */
/* live-heap.h -- the size of the live heap over time.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_LIVE_HEAP_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_LIVE_HEAP_H

#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/threads.h"

#pragma GCC visibility push(hidden)

/* The live heap after its last change in one slice.  */
struct mp_heap_size
{
  /* Its bytes.  */
  _Atomic int64_t bytes;
  /* The wall time of that change, or 0 if the slice had none.  */
  _Atomic uint64_t ms;
};

extern struct mp_heap_size mp_heap_sizes[1 << MP_SLICE_BITS];

/* The most bytes that were live at once, and the allocations that had
   them.  */
extern _Atomic int64_t mp_peak_bytes, mp_peak_allocations;

/* Add the pending changes of SELF to the live heap, at NOW.  */
extern void mp_flush_live_heap (struct mp_thread *self, struct mp_time now);

/* Note that SELF has added BYTES in so many ALLOCATIONS to the live heap at
   NOW.  Both are negative for a free.  */

static inline void
mp_change_live_heap (struct mp_thread *self, int64_t bytes, int allocations,
                     struct mp_time now)
{
  /* Threads share only changes of over a thousandth, and of more than their
     temporary allocations are likely to make.  */
  enum
  {
    PRECISION_BITS = 10,
    MIN_BATCH_BYTES = 1 << 14
  };
  int64_t batch = atomic_load_explicit (&mp_peak_bytes, memory_order_relaxed)
                  >> PRECISION_BITS;
  if (batch < MIN_BATCH_BYTES && now.logical > MIN_BATCH_BYTES)
    batch = MIN_BATCH_BYTES;
  self->pending_bytes += bytes;
  self->pending_allocations += allocations;
  if (MP_UNLIKELY (self->pending_bytes > batch
                   || self->pending_bytes < -batch))
    mp_flush_live_heap (self, now);
}

/* Start the history of the live heap again, at the profile's start.  The world
   must be stopped.  */
extern void mp_restart_live_heap (void);

#pragma GCC visibility pop

#endif

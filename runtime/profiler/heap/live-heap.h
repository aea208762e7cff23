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

/* The bytes that were live when the profile began.  */
extern int64_t mp_initial_bytes;

/* Add the pending changes of SELF to the live heap, at NOW.  */
extern void mp_flush_live_heap (struct mp_thread *self, struct mp_time now);

/* Note the peak that SELF may have reached by NOW, before it frees.  */

static inline void
mp_check_peak (struct mp_thread *self, struct mp_time now)
{
  if (MP_UNLIKELY (self->pending_bytes > self->peak_margin))
    mp_flush_live_heap (self, now);
}

/* Note that SELF has added BYTES in so many ALLOCATIONS to the live heap at
   NOW.  Both are negative for a free.  */

static inline void
mp_change_live_heap (struct mp_thread *self, int64_t bytes, int allocations,
                     struct mp_time now)
{
  self->pending_bytes += bytes;
  self->pending_allocations += allocations;
  if (MP_UNLIKELY (self->pending_bytes > self->batch_bytes
                   || self->pending_bytes < -self->batch_bytes))
    mp_flush_live_heap (self, now);
}

/* Start the history of the live heap again, at the profile's start.  The world
   must be stopped.  */
extern void mp_restart_live_heap (void);

#pragma GCC visibility pop

#endif

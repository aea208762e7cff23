/* SPDX-License-Identifier: MIT */
/* threads.h -- each thread's state, and stopping all threads for a dump.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_THREADS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_THREADS_H

#include "profile/format/raw.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/state/containers.h"
#include "runtime/profiler/state/counters.h"
#include "runtime/profiler/state/options.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Each thread caches 2 to this power contexts.  */
#define MP_CONTEXT_CACHE_BITS 11

/* The profiler's state for one thread.  It is never freed: when the thread
   exits, a later one takes it over, with its counters.  */
struct mp_thread
{
  /* How many calls of mp_enter have not had their mp_leave yet.  */
  _Atomic uint32_t busy;
  /* A signal that arrived while the thread was busy, or 0.  */
  _Atomic int deferred_signal;
  /* The allocations that have not been added to mp_logical_time yet.  */
  uint32_t pending_ticks;
  /* Likewise for the changes of the live heap; see heap/live-heap.h.  */
  int64_t pending_bytes, pending_allocations;
  /* How far pending_bytes may stray from 0.  */
  int64_t batch_bytes;
  /* With more pending_bytes than this, a free ends a peak.  */
  int64_t peak_margin;
  /* The latest slice that it saw, and the logical time at which that ends.  */
  uint32_t slice;
  uint64_t slice_end;
  /* The wall time at which it must look at the timeline's clock again.  */
  uint64_t ms_end;
  /* Its checkpoints, and the first unused one; see heap/timeline.c.  */
  struct mp_array checkpoints;
  uint32_t free_checkpoint;
  /* The header of its latest allocation.  */
  const void *latest;
  /* The next serial number in each size class; see heap/shadow.h.  */
  uint16_t serials[MP_MAX_NODE_BYTES / MP_NODE_STEP + 1];
  /* The allocations that it freed; see heap/lifetimes.c.  */
  struct mp_lifetimes
  {
    struct mp_map maps[2];
    uint32_t doubling;
    volatile bool changing;
  } lifetimes;
  /* Whether its allocations are the profiler's own, and so not profiled.  */
  bool ignoring;
  /* Whether an exiting thread holds this state for one operation only.  */
  bool temporary;
  /* Whether any thread holds this state.  */
  _Atomic bool in_use;
  /* The next state in mp_threads.  */
  struct mp_thread *next;
  /* A direct-mapped cache of contexts.  The key combines the context hash with
     the hint.  */
  struct mp_cached_context
  {
    uint64_t key, context;
  } context_cache[1 << MP_CONTEXT_CACHE_BITS];
  /* The counters of each context, in chunks that are mapped on demand.  */
  struct mp_counters *counters[MP_CHUNKS];
  /* Scratch space for unwinding the stack.  */
  void *addresses[MP_MAX_DEPTH];
};

/* This thread's state, or NULL if it has none yet.  */
extern MP_THREAD_LOCAL struct mp_thread *mp_self;

/* The list of all states.  */
extern _Atomic (struct mp_thread *) mp_threads;

/* Whether a thread is in mp_with_world_stopped.  */
extern _Atomic bool mp_world_stopped;

/* The function to which mp_leave passes a deferred signal.  Set it before
   deferring one.  */
extern void (*mp_deferred_signal_handler) (int signal);

/* Give this thread a state and return it, or NULL if memory is out.  */
extern struct mp_thread *mp_acquire_thread_state (void);

/* The slow paths of mp_enter and mp_leave for SELF.  */
extern void mp_wait_for_resume (struct mp_thread *self);
extern void mp_after_leaving (struct mp_thread *self);

/* Enter a critical section, in which the thread may change what a dump reads.
   Return this thread's state, or NULL.  Until mp_leave, the thread must not
   wait for anything but mp_lock_tables.  */

static inline struct mp_thread *
mp_enter (void)
{
  struct mp_thread *self = mp_self;
  if (MP_UNLIKELY (!self) && !(self = mp_acquire_thread_state ()))
    return NULL;
  atomic_store_explicit (
      &self->busy,
      atomic_load_explicit (&self->busy, memory_order_relaxed) + 1,
      memory_order_relaxed);
  /* The membarrier in mp_with_world_stopped makes this a real fence.  */
  atomic_signal_fence (memory_order_seq_cst);
  if (MP_UNLIKELY (
          atomic_load_explicit (&mp_world_stopped, memory_order_acquire)))
    mp_wait_for_resume (self);
  return self;
}

/* Leave the critical section that mp_enter began for SELF.  */

static inline void
mp_leave (struct mp_thread *self)
{
  atomic_store_explicit (
      &self->busy,
      atomic_load_explicit (&self->busy, memory_order_relaxed) - 1,
      memory_order_release);
  atomic_signal_fence (memory_order_seq_cst);
  if (MP_UNLIKELY (self->temporary
                   | atomic_load_explicit (&self->deferred_signal,
                                           memory_order_relaxed)))
    mp_after_leaving (self);
}

/* Leave this thread's allocations out of the profile, or stop that, as IGNORE
   says.  */
extern void mp_ignore_allocations (bool ignore);

/* Return whether this thread is between mp_enter and mp_leave.  */
extern bool mp_is_busy (void);

/* Stop the world: call ACTION with signals blocked and no other thread between
   mp_enter and mp_leave.  Return its result.  */
extern bool mp_with_world_stopped (bool (*action) (void));

/* Lock and unlock the tables of the modules in contexts/.  */
extern void mp_lock_tables (void);
extern void mp_unlock_tables (void);

/* Allocate the counters of CONTEXT in SELF, and return them, or NULL.  */
extern struct mp_counters *mp_make_counters (struct mp_thread *self,
                                             uint32_t context);

/* Zero every thread's counters for the first CONTEXT_COUNT contexts.  */
extern void mp_clear_counters (uint32_t context_count);

/* Forget the parent's threads in a forked child.  Return whether one of them
   was changing the tables.  */
extern bool mp_drop_parent_threads (void);

#pragma GCC visibility pop

#endif

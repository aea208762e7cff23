/* SPDX-License-Identifier: MIT */
/* live-heap.c -- the size of the live heap over time.  */
#include "runtime/profiler/heap/live-heap.h"

struct mp_heap_size mp_heap_sizes[1 << MP_SLICE_BITS];

/* Every thread reads the peak at each allocation, so it does not share a cache
   line with the current size.  */
_Alignas(64) _Atomic int64_t mp_peak_bytes;
_Atomic int64_t mp_peak_allocations;
static _Alignas(64) _Atomic int64_t live_bytes;
static _Atomic int64_t live_allocations;

void
mp_flush_live_heap (struct mp_thread *self, struct mp_time now)
{
  int64_t bytes = live_bytes += self->pending_bytes;
  int64_t allocations = live_allocations += self->pending_allocations;
  self->pending_bytes = self->pending_allocations = 0;

  struct mp_heap_size *size
      = &mp_heap_sizes[mp_slice_of (mp_elapsed (now.logical))];
  atomic_store_explicit (&size->bytes, bytes, memory_order_relaxed);
  atomic_store_explicit (&size->ms, now.ms, memory_order_relaxed);
  for (int64_t peak = mp_peak_bytes; bytes > peak;)
    if (atomic_compare_exchange_weak (&mp_peak_bytes, &peak, bytes))
      {
        mp_peak_allocations = allocations;
        break;
      }
}

void
mp_restart_live_heap (void)
{
  /* A forked child should copy no more pages than it must.  */
  for (size_t i = 0; i < MP_COUNT_OF (mp_heap_sizes); i++)
    if (mp_heap_sizes[i].ms)
      mp_heap_sizes[i].ms = 0;
  mp_heap_sizes[0].ms = mp_epoch.ms;
  mp_heap_sizes[0].bytes = live_bytes;
  mp_peak_bytes = live_bytes;
  mp_peak_allocations = live_allocations;
}

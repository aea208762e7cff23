/* SPDX-License-Identifier: MIT */
/* live-heap.c -- the size of the live heap over time.  */
#include "runtime/profiler/heap/live-heap.h"
#include "runtime/profiler/heap/timeline.h"

/* Threads share only changes of over a thousandth, and of more than their
   temporary allocations are likely to make.  */
enum
{
  PRECISION_BITS = 10,
  MIN_BATCH_BYTES = 1 << 14,
  /* A smaller peak is found to the byte.  */
  EXACT_PEAK_BYTES = 128 * MIN_BATCH_BYTES
};

struct mp_heap_size mp_heap_sizes[1 << MP_SLICE_BITS];

int64_t mp_initial_bytes;
_Atomic int64_t mp_peak_bytes, mp_peak_allocations;
static _Alignas(64) _Atomic int64_t live_bytes;
static _Atomic int64_t live_allocations;

void
mp_flush_live_heap (struct mp_thread *self, struct mp_time now)
{
  int64_t bytes = atomic_fetch_add (&live_bytes, self->pending_bytes)
                  + self->pending_bytes;
  int64_t allocations
      = atomic_fetch_add (&live_allocations, self->pending_allocations)
        + self->pending_allocations;
  self->pending_bytes = self->pending_allocations = 0;

  struct mp_heap_size *size
      = &mp_heap_sizes[mp_slice_of (mp_elapsed (now.logical))];
  atomic_store_explicit (&size->bytes, bytes, memory_order_relaxed);
  atomic_store_explicit (&size->ms, now.ms, memory_order_relaxed);
  for (int64_t peak = mp_peak_bytes; bytes > peak;)
    if (atomic_compare_exchange_weak (&mp_peak_bytes, &peak, bytes))
      {
        mp_peak_allocations = allocations;
        mp_take_stamp (&mp_peak_stamp);
        break;
      }
  self->peak_margin
      = mp_peak_bytes < EXACT_PEAK_BYTES ? mp_peak_bytes - bytes : INT64_MAX;
  self->batch_bytes = mp_peak_bytes >> PRECISION_BITS;
  if (self->batch_bytes < MIN_BATCH_BYTES && now.logical > MIN_BATCH_BYTES)
    self->batch_bytes = MIN_BATCH_BYTES;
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
  mp_initial_bytes = live_bytes;
  mp_peak_bytes = mp_initial_bytes;
  mp_peak_allocations = live_allocations;
}

/* SPDX-License-Identifier: MIT */
/* counters.h -- what the profiler counts for each context.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_COUNTERS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_COUNTERS_H

#include <stdint.h>

__extension__ typedef unsigned __int128 mp_uint128;

/* Contexts are numbered from 1; an allocation with context 0 is not profiled.
   Arrays that are indexed by context consist of chunks, so that they never
   move.  */
#define MP_CONTEXT_BITS 24
#define MP_CHUNK_LENGTH 4096
#define MP_CHUNKS ((1 << MP_CONTEXT_BITS) / MP_CHUNK_LENGTH)

/* Sums over the allocations of one context, like LLVM's MemInfoBlock.  */
struct mp_counters
{
  /* The number of allocations.  */
  uint64_t count;
  /* Their requested sizes.  */
  uint64_t bytes;
  /* Their accesses, as estimated from the samples.  */
  uint64_t accesses;
  /* Their lifetimes.  */
  uint64_t lifetime_ms;
  /* Their accesses per byte and second, times 100.  */
  uint64_t density;
  /* The sizes of those that realloc replaced.  */
  uint64_t reallocated_bytes;
  /* Those that were freed before their thread allocated again.  */
  uint64_t temporaries;
  /* The bytes that this thread has allocated less those that it has freed:
     now, at the peak and at the last fork.  See heap/timeline.h.  */
  int64_t live, at_peak, at_fork;
  /* The value of mp_stamp at the last change, and the newest checkpoint.  */
  uint32_t stamp, checkpoint;
  /* Size times lifetime in logical time.  Only the sum over all threads has a
     meaning; see start_lifetime in heap/allocations.c.  */
  mp_uint128 byte_ticks;
  /* Size times lifetime in milliseconds.  */
  mp_uint128 byte_ms;
};

#endif

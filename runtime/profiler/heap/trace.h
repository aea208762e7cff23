/* SPDX-License-Identifier: MIT */
/* trace.h -- find the loads that wait for memory, and what predicts their
   addresses.  */

#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_TRACE_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_TRACE_H

#include "profile/format/raw.h"

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* The commonest of many values, by the majority vote of Boyer and Moore.  */
struct mp_vote
{
  intptr_t value;
  uint32_t lead;
};

/* What the bursts have seen of one load.  */
struct mp_traced_load
{
  /* NULL in a free slot.  */
  const struct mp_table_load *load;
  uintptr_t last_address;
  /* For the fields of a struct mp_load_pattern, and the struct mp_table_load
     of its source.  */
  struct mp_vote block_bytes, step, pointee, source;
  uint32_t counters[MP_LOAD_COUNTERS];
};

/* Start a burst in this thread if one is due, and return whether it was.  */
extern bool mp_start_burst (void);

/* Trace an access of this thread at ADDRESS, which is LOAD unless that is
   NULL, and stands for so many ACCESSES.  Return whether its burst goes on. */
extern bool mp_trace (uintptr_t address, uint32_t accesses,
                      const struct mp_table_load *load);

/* Call TAKE, unless it is NULL, for each traced load, and forget them all.
   Return how many other accesses were traced since the last call.  */
extern uint64_t mp_drain_loads (void (*take) (const struct mp_traced_load *));

/* Return the pattern of TRACED.  */
extern struct mp_load_pattern
mp_pattern_of (const struct mp_traced_load *traced);

/* Stop tracing if PAUSE, or go on again.  Calls nest.  */
extern void mp_pause_tracing (bool pause);

/* Return the most memory that tracing has taken.  */
extern size_t mp_trace_bytes (void);

#pragma GCC visibility pop

#endif

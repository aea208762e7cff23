/* SPDX-License-Identifier: MIT */
/* sample.h -- attribute sampled accesses to allocations.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_H

#include "runtime/profiler/heap/shadow.h"
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Return the header of the live allocation that contains ADDRESS, or NULL.  */
extern struct mp_header *mp_find_allocation (uintptr_t address);

/* Take a sample at ADDRESS, where the sampling COUNTER has become negative,
   and return the counter's new value.  This preserves all vector
   registers.  */
extern int64_t mp_sample (uintptr_t address, int64_t counter);

/* Likewise for a function of the C library that went over the SIZE bytes at
   ADDRESS.  */
extern int64_t mp_sample_bytes (uintptr_t address, size_t size,
                                int64_t counter);

#pragma GCC visibility pop

#endif

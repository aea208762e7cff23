/* SPDX-License-Identifier: MIT */
/* sample.h -- attribute sampled accesses to allocations.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_SAMPLE_H

#include "runtime/profiler/heap/shadow.h"
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Take a sample at ADDRESS, where the sampling COUNTER has become negative,
   and return the counter's new value.  REFERENCE refers to the struct
   mp_table_load of the access, and need not be aligned.  This preserves all
   vector registers.  */
extern int64_t mp_sample (uintptr_t address, int64_t counter,
                          const char *reference);

/* Likewise for a function of the C library that went over the SIZE bytes at
   ADDRESS.  */
extern int64_t mp_sample_bytes (uintptr_t address, size_t size,
                                int64_t counter);

/* Note that the block with ADDRESS, if there is one, has uses that no sample
   shows.  */
extern void mp_mark_unseen (const void *address);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* pages.h -- the mappings of the cold heap, to which the options cold_dir,
   node and advise apply.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_PAGES_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_PAGES_H

#include "runtime/allocator/heap-map.h"

#pragma GCC visibility push(hidden)

/* Return whether any of those options is in force.  */
extern bool mp_has_cold_policy (void);

/* Map SIZE bytes on small pages at ALIGNMENT, for USE.  Return them, or NULL.
   If the cold heap has files, they are uncommitted.  */
extern void *mp_map_cold (size_t size, size_t alignment, enum mp_use use);

/* Unmap the SIZE bytes at START that were mapped for USE.  */
extern void mp_unmap_cold (void *start, size_t size, enum mp_use use);

/* Pass the option "advise" to madvise for the cold heap.  */
extern void mp_advise_cold_heap (void);

/* Return how many bytes of the cold heap are in RAM.  */
extern size_t mp_resident_cold_bytes (void);

#pragma GCC visibility pop

#endif

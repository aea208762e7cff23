/* SPDX-License-Identifier: MIT */
/* cold-tcache.h -- allocate and free cold memory, through each thread's
   cache.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_TCACHE_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_TCACHE_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Return SIZE cold bytes from this thread's cache, or NULL if it has none.  */
extern void *mp_cold_cache_pop (size_t size);

/* Return SIZE cold bytes, with more FLAGS of mallocx, or NULL.  */
extern void *mp_cold_allocate (size_t size, int flags);

/* Return the cold PTR with a new SIZE and more FLAGS of rallocx, still cold,
   or NULL.  */
extern void *mp_cold_reallocate (void *ptr, size_t size, int flags);

/* Free the cold PTR, for which the heap map has BIN.  This preserves errno. */
extern void mp_cold_release (void *ptr, unsigned bin);

/* Give all that this thread's cache holds back to the arena.  */
extern void mp_flush_cold_cache (void);

#pragma GCC visibility pop

#endif

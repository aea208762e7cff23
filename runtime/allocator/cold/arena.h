/* SPDX-License-Identifier: MIT */
/* arena.h -- the jemalloc arena for the cold blocks that chunks cannot
   hold.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_ARENA_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_ARENA_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Return SIZE bytes of the arena, with more FLAGS of mallocx, or NULL.  */
extern void *mp_cold_allocate (size_t size, int flags);

/* Return the arena's PTR with a new SIZE and more FLAGS of rallocx, or NULL.
 */
extern void *mp_cold_reallocate (void *ptr, size_t size, int flags);

/* Free the arena's PTR.  This preserves errno.  */
extern void mp_cold_release (void *ptr);

/* Give the free pages of the cold arena back to the system.  */
extern void mp_purge_cold_arena (void);

#pragma GCC visibility pop

#endif

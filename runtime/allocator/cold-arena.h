/* SPDX-License-Identifier: MIT */
/* cold-arena.h -- the jemalloc arena for cold allocations, and its pages.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_ARENA_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_ARENA_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Return the flag of mallocx for the cold arena, which is made on first use,
   or 0 if there can be none.  */
extern int mp_cold_arena (void);

/* Note that the cold arena got back BYTES more than it handed out, which is
   negative if it handed out more.  This may return pages to the system.  */
extern void mp_note_cold_shrinkage (ptrdiff_t bytes);

/* Pass the option "advise" to madvise for the cold heap.  */
extern void mp_advise_cold_heap (void);

#pragma GCC visibility pop

#endif

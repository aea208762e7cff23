/* SPDX-License-Identifier: MIT */
/* blocks.h -- allocate and free in the arenas.  These functions take the locks
   that they need, and preserve errno.  FILLED says that the program writes
   every page of the block.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_BLOCKS_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_BLOCKS_H
#include "profile/format/abi.h"
#include "runtime/allocator/heap/chunk.h"

#pragma GCC visibility push(hidden)

/* Sizes in bytes.  */
struct mp_heap_totals
{
  /* The live blocks of each heap, and the pages that have them.  */
  size_t live[MP_HEAPS], used[MP_HEAPS];
  /* The free pages that may be resident.  */
  size_t dirty;
};

/* Return a block of BIN, or NULL.  */
extern void *mp_allocate_block (size_t bin, bool filled);

/* Give up the group of CURSOR, if it has one, and reserve another of BIN.
   Return whether there is one.  */
extern bool mp_refill_cursor (struct mp_cursor *cursor, size_t bin,
                              bool filled);

/* Give up the group of CURSOR.  */
extern void mp_release_cursor (struct mp_cursor *cursor);

/* Act on CHUNK, which mp_push_block has found due for a scan.  */
extern void mp_review_chunk (struct mp_span *chunk);

/* Return SIZE bytes of whole pages at ALIGNMENT in HEAP, or NULL.  They are
   zeros if CLEAR, and in no file if ANONYMOUS.  */
extern void *mp_allocate_large (enum mp_heap heap, size_t size,
                                size_t alignment, bool filled, bool clear,
                                bool anonymous);

/* Give the large block SPAN a new SIZE without copying it, and return whether
   that worked.  Its address may change.  */
extern bool mp_resize_large (struct mp_span *span, size_t size, bool filled);

/* Free PTR if it is the large block of SPAN, and return whether it is.  */
extern bool mp_free_large (struct mp_span *span, const void *ptr);

/* Give back all free pages, and return whether there were any.  */
extern bool mp_trim_arenas (void);

/* Give back the dirty cold pages of the arenas that are not locked.  */
extern void mp_purge_cold_pages (void);

/* Count the blocks of all arenas.  This takes time in proportion to the
   heap.  */
extern struct mp_heap_totals mp_heap_totals (void);

#pragma GCC visibility pop
#endif

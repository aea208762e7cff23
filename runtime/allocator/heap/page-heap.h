/* SPDX-License-Identifier: MIT */
/* page-heap.h -- allocate and free spans.  The caller holds the lock of the
   page heap's arena.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_PAGE_HEAP_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_PAGE_HEAP_H
#include "runtime/allocator/heap/retention.h"
#include "runtime/allocator/heap/span.h"

#pragma GCC visibility push(hidden)

enum
{
  MP_SPAN_LISTS = 192
};

/* How much of a span the program is expected to write.  */
enum mp_density
{
  /* Little: it is the first chunk of its bin.  */
  MP_SPARSE,
  MP_UNKNOWN_DENSITY,
  /* Every page, so huge pages waste nothing.  */
  MP_DENSE
};

/* The free spans of one state, by size.  */
struct mp_free_spans
{
  size_t bytes;
  uint64_t nonempty[MP_SPAN_LISTS / 64];
  struct mp_link *lists[MP_SPAN_LISTS];
};

struct mp_page_heap
{
  struct mp_arena *arena;
  bool cold;
  struct mp_retention retention;
  /* What that last allowed, and the operations since.  */
  struct mp_dirty_limits limits;
  unsigned unchecked;
  /* The bytes that are mapped, those that are dirty, and those of the latter
     that are in no hole.  */
  size_t mapped, dirty, surplus;
  /* The spans that have dirty pages, least recently used first.  The second
     list has the holes.  */
  struct mp_link *dirty_spans[2];
  struct mp_link *unused_spans;
  /* The rest of the last mapping for descriptors.  */
  struct mp_span *new_spans, *new_spans_end;
  /* The second index says whether they are retired.  */
  struct mp_free_spans free[MP_SPAN_DIRTY + 1][2];
  /* What a fork has made private takes RAM when it is written.  It is not
     reused while the heap maps less than this, which is for GENERATION.  */
  size_t reuse_threshold;
  uint32_t generation;
};

/* Return whether no new block is to come from SPAN for that reason.  */
extern bool mp_is_avoided (const struct mp_span *span);

/* Return the index of the list for free spans of SIZE.  */
extern size_t mp_span_list (size_t size);

/* Return whether HEAP has a dirty span of SIZE bytes.  */
extern bool mp_has_dirty_span (struct mp_page_heap *heap, size_t size);

/* Return a large block of HEAP with SIZE bytes of whole pages, or NULL.  Set
 *ZEROS to whether it holds only zeros.  */
extern struct mp_span *mp_allocate_large_span (struct mp_page_heap *heap,
                                               size_t size, size_t alignment,
                                               enum mp_density density,
                                               bool *zeros);

/* Give the large block SPAN a new SIZE of whole pages without copying it, and
   return whether that worked.  Its address may change.  */
extern bool mp_resize_span (struct mp_span *span, size_t size,
                            enum mp_density density);

/* Return a chunk of HEAP with SIZE bytes of whole pages, of which none is in
   use; or NULL.  */
extern struct mp_span *mp_allocate_chunk_span (struct mp_page_heap *heap,
                                               size_t size,
                                               enum mp_density density);

/* Note that the PAGES of CHUNK are about to be used, or that they have no live
   block.  */
extern void mp_use_pages (struct mp_span *chunk, uint32_t pages);
extern void mp_disuse_pages (struct mp_span *chunk, uint32_t pages);

/* Note that a scan of CHUNK has found so many LIVE blocks.  */
extern void mp_note_live_blocks (struct mp_span *chunk, unsigned live);

/* Free SPAN, which is a large block or a chunk with no page in use.  */
extern void mp_free_span (struct mp_span *span);

/* Give dirty pages of HEAP back to the system: those over its limits, in a
   process with ARENAS and THREADS, or all.  */
extern void mp_purge_excess (struct mp_page_heap *heap, unsigned arenas,
                             size_t threads);
extern void mp_purge_all (struct mp_page_heap *heap);

/* Give back the dirty pages of HEAP, apart from as many as it keeps needing
   again.  */
extern void mp_purge_unless_reused (struct mp_page_heap *heap);

#pragma GCC visibility pop
#endif

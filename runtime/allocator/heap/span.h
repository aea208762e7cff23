/* SPDX-License-Identifier: MIT */
/* span.h -- runs of pages, and the page map that finds them by address.

   A span is free, or one large block, or a chunk of equal blocks.  Its
   descriptor lies outside it, so that free pages and cold blocks are never
   written.  Descriptors are reused within one page heap and never unmapped, so
   a thread may look at one that has just changed its role.

   The page map is a radix tree of two levels, read without a lock.  It has
   every page of a chunk or of a cold block, and the first and the last page of
   any other span.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_SPAN_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_SPAN_H
#include "runtime/allocator/heap/list.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum
{
  /* An entry of the map describes 2 to this power bytes, which divides every
     page size of Linux.  */
  MP_MAP_UNIT_BITS = 12,
  /* With these, the map covers the 48 bits of address that mmap returns.  */
  MP_MAP_LEAF_BITS = 18,
  MP_MAP_ROOT_BITS = 18,
  MP_HUGE_PAGE_BYTES = 2 << 20
};

enum mp_span_state
{
  /* Free, and not resident.  It reads as zeros.  */
  MP_SPAN_CLEAN,
  /* Free, and perhaps resident.  */
  MP_SPAN_DIRTY,
  MP_SPAN_LARGE,
  MP_SPAN_CHUNK,
  /* The descriptor describes nothing.  */
  MP_SPAN_UNUSED
};

/* What may change is protected by the lock of the arena, unless it is
   atomic.  */
struct mp_span
{
  /* free reads only this cache line.  */
  _Alignas(64) char *start;
  /* A chunk has an enum mp_block_state for each block.  */
  _Atomic uint8_t *block_states;
  /* 2 to the power 32 over a chunk's block size, rounded up; or 0 in any other
     span.  */
  uint32_t reciprocal;
  /* The frees until the chunk is scanned again.  A lost update only delays
     that.  */
  _Atomic int32_t countdown;
  size_t size;
  /* The usable size of each block.  */
  size_t block_size;
  /* This never changes.  */
  struct mp_page_heap *page_heap;
  /* An enum mp_span_state, and the enum mp_heap of its blocks.  */
  uint8_t state;
  _Atomic uint8_t heap;
  /* A chunk's bin, and its number of blocks.  */
  uint16_t bin, capacity;
  /* A chunk's groups have 2 to this power blocks.  Allocation goes on at
     NEXT_GROUP.  */
  uint8_t group_bits, next_group;
  /* An enum mp_chunk_list.  */
  uint8_t list;
  /* Whether its dirty pages lie between live blocks.  */
  bool is_hole;
  /* Whether the program is expected to write all pages of its blocks.  */
  bool is_dense;
  /* The live blocks that the last scan of a chunk found.  */
  uint16_t last_live;

  /* Its place in a list of free spans or of chunks, and among the spans that
     have dirty pages.  */
  _Alignas(64) struct mp_link link;
  struct mp_link dirty_link;
  /* The groups that threads have reserved, and others that are known to have
     no live block.  */
  uint64_t reserved_groups, empty_groups;
  /* The pages of a chunk that have no live block.  */
  uint32_t clean_pages, dirty_pages;
  /* The mp_fork_generation in which its addresses were mapped.  */
  uint32_t generation;
  /* Whether it is free and in the lists for an earlier generation.  */
  bool is_retired;
};

struct mp_map_leaf
{
  struct mp_span *_Atomic spans[1 << MP_MAP_LEAF_BITS];
  /* For each huge page, whether the kernel has been told not to use one
     there.  */
  _Atomic bool
      small_pages[((size_t) 1 << (MP_MAP_LEAF_BITS + MP_MAP_UNIT_BITS))
                  / MP_HUGE_PAGE_BYTES];
};

extern struct mp_map_leaf *_Atomic mp_map_root[1 << MP_MAP_ROOT_BITS];

static inline struct mp_map_leaf *_Atomic *
mp_root_entry (const void *address)
{
  return &mp_map_root[((uintptr_t) address
                       >> (MP_MAP_UNIT_BITS + MP_MAP_LEAF_BITS))
                      % (1 << MP_MAP_ROOT_BITS)];
}

static inline struct mp_span *_Atomic *
mp_leaf_entry (struct mp_map_leaf *leaf, const void *address)
{
  return &leaf->spans[((uintptr_t) address >> MP_MAP_UNIT_BITS)
                      % (1 << MP_MAP_LEAF_BITS)];
}

/* Return the span that the map has for ADDRESS, which may be any, or NULL.  */
static inline struct mp_span *
mp_span_at (const void *address)
{
  struct mp_map_leaf *leaf
      = atomic_load_explicit (mp_root_entry (address), memory_order_acquire);
  return leaf ? atomic_load_explicit (mp_leaf_entry (leaf, address),
                                      memory_order_acquire)
              : NULL;
}

/* Return the span of LINK, or NULL if that is.  */
static inline struct mp_span *
mp_span_of_link (struct mp_link *link)
{
  return link ? (struct mp_span *) ((char *) link
                                    - offsetof (struct mp_span, link))
              : NULL;
}

static inline struct mp_span *
mp_span_of_dirty_link (struct mp_link *link)
{
  return (struct mp_span *) ((char *) link
                             - offsetof (struct mp_span, dirty_link));
}

/* Make the leaves for the SIZE bytes at START, and return whether that worked.
   SPARE is NULL, or a leaf to use first, which is then set to NULL.  */
extern bool mp_extend_map (const char *start, size_t size,
                           struct mp_map_leaf **spare);

/* Enter VALUE for the first and the last page of SPAN, or for ALL its
   pages.  */
extern void mp_set_map (const struct mp_span *span, struct mp_span *value,
                        bool all);

/* Return the element of SMALL_PAGES for ADDRESS, which the map can hold.  */
extern _Atomic bool *mp_small_pages_flag (const char *address);

/* Return the start of the huge page that has ADDRESS.  */
static inline char *
mp_huge_page_at (char *address)
{
  return address - (uintptr_t) address % MP_HUGE_PAGE_BYTES;
}
#pragma GCC visibility pop
#endif

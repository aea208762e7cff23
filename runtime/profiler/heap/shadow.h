/* SPDX-License-Identifier: MIT */
/* shadow.h -- a block's header, and how to find it from any address in it.

   One byte for each 32 of the address space marks the headers of live blocks;
   glibc's chunks are never closer.  One word for each page names the block
   that reaches into it.  Both are plain stores to memory that only the block's
   owner writes.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_SHADOW_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_SHADOW_H

#include "runtime/profiler/profiler.h"

#pragma GCC visibility push(hidden)

enum
{
  /* Enough for what mmap gives out on every target.  */
  MP_ADDRESS_BITS = 48,
  MP_REGION_BITS = 26,
  MP_PAGE_BITS = 12,
  MP_MARK_BITS = 5,
  MP_SIZE_BITS = 16,
  /* In a header, says that a struct mp_extension lies before it.  */
  MP_EXTENDED = (1 << MP_SIZE_BITS) - 1
};

struct mp_header
{
  /* The millisecond of its birth, shifted up over its context.  */
  uint64_t time_and_context;
  /* Its accesses, shifted up over its size.  */
  _Atomic uint64_t accesses_and_size;
};

struct mp_extension
{
  /* OFFSET is how far the block lies into glibc's.  */
  uint64_t size, offset;
};

struct mp_region
{
  /* 0, or 1 plus the 16-byte half in which a header starts.  */
  _Atomic uint8_t marks[1 << (MP_REGION_BITS - MP_MARK_BITS)];
  _Atomic (struct mp_header *) spanning[1 << (MP_REGION_BITS - MP_PAGE_BITS)];
  uintptr_t start;
  struct mp_region *next;
};

extern _Atomic (struct mp_region *)
    mp_regions[1 << (MP_ADDRESS_BITS - MP_REGION_BITS)];

/* Return the region of ADDRESS, or NULL if no block was ever there.  */

static inline struct mp_region *
mp_region_of (uintptr_t address)
{
  return address >> MP_ADDRESS_BITS
             ? NULL
             : atomic_load_explicit (&mp_regions[address >> MP_REGION_BITS],
                                     memory_order_acquire);
}

/* Return the mark for ADDRESS in its REGION.  */

static inline _Atomic uint8_t *
mp_mark_at (struct mp_region *region, uintptr_t address)
{
  return &region->marks[address % (1 << MP_REGION_BITS) >> MP_MARK_BITS];
}

/* Return the marks of REGION from 8 * WORD on.  Other threads may be writing
   some of them.  */
static inline uint64_t
mp_eight_marks (const struct mp_region *region, size_t word)
{
  typedef uint64_t __attribute__ ((may_alias)) marks;
  return __atomic_load_n ((const marks *) region->marks + word,
                          __ATOMIC_RELAXED);
}

/* Return the mark of a header at ADDRESS.  */

static inline uint8_t
mp_mark_for (uintptr_t address)
{
  return 1 + address / sizeof (struct mp_header) % 2;
}

/* Return the context, and the size, of the block with HEADER.  */

static inline uint32_t
mp_context_of (const struct mp_header *header)
{
  return header->time_and_context % (1 << MP_CONTEXT_BITS);
}

static inline uint64_t
mp_size_of (const struct mp_header *header)
{
  uint64_t size
      = atomic_load_explicit (&header->accesses_and_size, memory_order_relaxed)
        & MP_EXTENDED;
  return size == MP_EXTENDED ? ((const struct mp_extension *) header)[-1].size
                             : size;
}

/* Return the region of ADDRESS, making it if need be; NULL if that fails.  */
extern struct mp_region *mp_make_region (uintptr_t address);

/* Name SPANNING in each page that SIZE bytes after HEADER reach, and the first
   SKIPPED of them or HEADER itself do not.  Return false if memory is out.  */
extern bool mp_span_pages (const struct mp_header *header, size_t skipped,
                           size_t size, struct mp_header *spanning);

/* Call VISIT with the header of each live block, and DATA.  */
extern void mp_visit_allocations (void (*visit) (struct mp_header *, void *),
                                  void *data);

/* Return the header of the live block that holds ADDRESS, or NULL.  This is in
   sample.c.  */
extern struct mp_header *mp_find_allocation (uintptr_t address);

#pragma GCC visibility pop

#endif

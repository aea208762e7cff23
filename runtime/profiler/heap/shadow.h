/* SPDX-License-Identifier: MIT */
/* shadow.h -- an allocation's header, and the shadow memory that leads to it
   from any address in the allocation.

   One mark byte for each 32 bytes of the address space shows where the headers
   of live allocations are; glibc's chunks are never closer than that.  One
   word for each page points to the allocation that extends into the page.
   Both are updated with plain stores, since only the allocation's owner writes
   them.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_SHADOW_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_SHADOW_H

#include "runtime/common/malloc-api.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/counters.h"
#include <stdatomic.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

enum
{
  /* The width of the addresses that mmap returns, on every target.  */
  MP_ADDRESS_BITS = 48,
  /* The logarithms of the bytes that a region, a page and a mark cover.  */
  MP_REGION_BITS = 26,
  MP_PAGE_BITS = 12,
  MP_MARK_BITS = 5,
  /* The width of the size in a header.  */
  MP_SIZE_BITS = 12,
  /* The position of the accesses in a header.  */
  /* A small allocation has a serial number within its size class and thread.
     It tells where the allocator would put it, which glibc does not.  */
  MP_LOW_SERIAL_BITS = 8,
  MP_HIGH_SERIAL_BITS = 6,
  MP_SERIALS = 1 << (MP_LOW_SERIAL_BITS + MP_HIGH_SERIAL_BITS),
  MP_TIME_SHIFT = MP_CONTEXT_BITS + MP_LOW_SERIAL_BITS,
  MP_SERIAL_SHIFT = MP_SIZE_BITS + MP_SLICE_BITS,
  MP_ACCESSES_SHIFT = MP_SERIAL_SHIFT + MP_HIGH_SERIAL_BITS,
  /* This size in a header means that a struct mp_extension precedes it.  */
  MP_EXTENDED = (1 << MP_SIZE_BITS) - 1
};

/* What lies just before each allocation.  */
struct mp_header
{
  /* Its context in the low MP_CONTEXT_BITS, then the low bits of its serial
     number, and then the millisecond in which it was allocated.  That wraps
     after 49 days.  */
  uint64_t time_and_context;
  /* Its size in the low MP_SIZE_BITS, then the slice in which it was
     allocated, the high bits of its serial number, and its accesses so
     far.  */
  _Atomic uint64_t accesses_and_size;
};

/* What lies before the header of a large or over-aligned allocation.  */
struct mp_extension
{
  /* The size of the allocation.  */
  uint64_t size;
  /* Its distance from the start of glibc's chunk.  */
  uint64_t offset;
};

_Static_assert(sizeof (struct mp_header) == MP_MALLOC_ALIGNMENT
                   && sizeof (struct mp_extension) == MP_MALLOC_ALIGNMENT,
               "headers preserve the alignment of glibc's chunks");
_Static_assert(2 * sizeof (struct mp_header) == 1 << MP_MARK_BITS,
               "a mark covers two positions for a header");

/* The shadow memory of one region of the address space.  */
struct mp_region
{
  /* For each 32 bytes: 1 or 2 if a live allocation's header is their first or
     second half, and otherwise 0.  */
  _Atomic uint8_t marks[1 << (MP_REGION_BITS - MP_MARK_BITS)];
  /* For each page: the header of the allocation that extends into it from an
     earlier page, or NULL.  */
  _Atomic (struct mp_header *) spanning[1 << (MP_REGION_BITS - MP_PAGE_BITS)];
  /* The first address of the region.  */
  uintptr_t start;
  /* The next in the list of all regions.  */
  struct mp_region *next;
};

/* The shadow memory of each region, which is mapped on demand.  */
extern _Atomic (struct mp_region *)
    mp_regions[1 << (MP_ADDRESS_BITS - MP_REGION_BITS)];

/* Return the region of ADDRESS, or NULL if no allocation was ever there.  */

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

/* Return the context, and the size, of the allocation with HEADER.  */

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

/* Return the slice in which the allocation with HEADER was made.  realloc
   does not change it.  */

static inline uint32_t
mp_birth_of (const struct mp_header *header)
{
  return atomic_load_explicit (&header->accesses_and_size,
                               memory_order_relaxed)
             % (1 << MP_SERIAL_SHIFT)
         >> MP_SIZE_BITS;
}

static inline uint32_t
mp_serial_of (const struct mp_header *header)
{
  uint64_t high
      = atomic_load_explicit (&header->accesses_and_size, memory_order_relaxed)
        >> MP_SERIAL_SHIFT;
  return (high << MP_LOW_SERIAL_BITS
          | (uint8_t) (header->time_and_context >> MP_CONTEXT_BITS))
         % MP_SERIALS;
}

/* Return the header of the live allocation that contains ADDRESS, or NULL.  */

static inline struct mp_header *
mp_find_allocation (uintptr_t address)
{
  enum
  {
    WORD_BITS = MP_MARK_BITS + 3,
    WORDS_PER_PAGE = 1 << (MP_PAGE_BITS - WORD_BITS)
  };
  struct mp_region *region = mp_region_of (address);
  if (!region)
    return NULL;

  /* Look for the last mark in this page that is not after the header of an
     allocation that starts at ADDRESS.  */

  size_t offset = address - region->start;
  size_t word = offset >> WORD_BITS;
  unsigned own = 8 * ((offset >> MP_MARK_BITS) % 8);
  uint64_t marks = mp_eight_marks (region, word)
                   & ((((uint64_t) 1 << own) - 1) | (uint64_t) 1 << own);
  while (!marks && word % WORDS_PER_PAGE)
    marks = mp_eight_marks (region, --word);

  struct mp_header *header;
  if (marks)
    {
      /* A mark of 1 or 2 is the low or the next bit of its byte.  */
      unsigned bit = 63 - __builtin_clzll (marks);
      header = (struct mp_header *) (region->start + (word << WORD_BITS)
                                     + ((size_t) (bit / 8) << MP_MARK_BITS))
               + bit % 8;
    }
  else
    header = atomic_load_explicit (&region->spanning[offset >> MP_PAGE_BITS],
                                   memory_order_acquire);
  return header && address - (uintptr_t) (header + 1) < mp_size_of (header)
             ? header
             : NULL;
}

/* Return the region of ADDRESS, making it if need be; NULL if that fails.  */
extern struct mp_region *mp_make_region (uintptr_t address);

/* Store SPANNING for each page that the SIZE bytes after HEADER extend into,
   except the pages of HEADER and of the first SKIPPED bytes.  Return false if
   memory is out.  */
extern bool mp_span_pages (const struct mp_header *header, size_t skipped,
                           size_t size, struct mp_header *spanning);

/* Call VISIT with the header of each live allocation, and DATA.  */
extern void mp_visit_allocations (void (*visit) (struct mp_header *, void *),
                                  void *data);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* cold-arena.h -- the jemalloc arena for cold allocations, and its address
 * range.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_ARENA_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_ARENA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* The size of jemalloc's pages, or a divisor of it.  */
#define MP_PAGE_BYTES 4096

struct mp_range
{
  /* The first address.  */
  _Atomic uintptr_t start;
  /* The length in bytes.  It is set last, which publishes the other
     fields.  */
  _Atomic size_t size;
  /* The page map: for each page, the bin in cold-tcache.c of the allocations
   * that start there.  */
  _Atomic uint8_t *page_bins;
};

/* The cold heap's range, which is empty until the first cold request.  */
extern struct mp_range mp_cold_range;

/* Return whether POINTER is in the cold heap.  */

static inline bool
mp_is_cold (const void *pointer)
{
  return atomic_load_explicit (&mp_cold_range.size, memory_order_acquire)
         > (uintptr_t) pointer
               - atomic_load_explicit (&mp_cold_range.start,
                                       memory_order_relaxed);
}

/* Return the entry of the page map for POINTER, which is cold.  */

static inline _Atomic uint8_t *
mp_cold_page_bin (const void *pointer)
{
  return &mp_cold_range
              .page_bins[((uintptr_t) pointer
                          - atomic_load_explicit (&mp_cold_range.start,
                                                  memory_order_relaxed))
                         / MP_PAGE_BYTES];
}

/* Return the flag of mallocx for the cold arena, which is made on first use,
   or 0 if there can be none.  */
extern int mp_cold_arena (void);

/* Pass the option "advise" to madvise for the cold heap.  */
extern void mp_advise_cold_heap (void);

#pragma GCC visibility pop

#endif

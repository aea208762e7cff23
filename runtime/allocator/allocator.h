/* SPDX-License-Identifier: MIT */
/* allocator.h -- the parts of libmemprof-alloc.

   jemalloc does the allocating.  Cold blocks come from an arena of their own,
   whose pages lie in one reserved range of addresses, so they never share a
   page with others and one comparison tells them.  free and realloc make that
   comparison, or a cold block would enter jemalloc's default thread cache and
   come back as a hot one.

   A hint arrives through malloc, as forward.h explains, and is used only if
   the program's free is ours too.  */
#ifndef MEMPROF_ALLOCATOR_H
#define MEMPROF_ALLOCATOR_H

#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/malloc-api.h"
#include <jemalloc/jemalloc.h>

#pragma GCC visibility push(hidden)

/* In startup.c.  */

/* How hinted requests are served.  Until start-up is over, not at all.  */
struct mp_dispatch
{
  /* Whether the program's malloc and free are ours.  */
  bool owns_malloc;
  bool initialized;
  /* The quickest ways into jemalloc.  */
  void *(*malloc) (size_t);
  void (*free) (void *);
};

extern struct mp_dispatch mp_dispatch;

/* In jemalloc-shared.c or jemalloc-static.c.  */

/* Put into mp_dispatch jemalloc's malloc and free, which have fast paths that
   mallocx lacks.  */
extern void mp_find_jemalloc (void);

/* In allocate.c.  */

/* This thread's way to serve a plain malloc.  */
extern MP_THREAD_LOCAL void *(*mp_thread_malloc) (size_t);

/* Free PTR, which is NULL or not cold, without jemalloc's free.  */
extern void mp_notcold_release (void *ptr);

/* In cold-arena.c.  */

#define MP_PAGE_BYTES 4096

struct mp_range
{
  _Atomic uintptr_t start;
  _Atomic size_t size;
  /* A byte for each page, which is cold-cache.c's to use.  */
  _Atomic uint8_t *page_bins;
};

/* Empty until the first cold block.  */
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

/* Return the note for the page of POINTER, which is cold.  */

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

/* Give the kernel the chosen advice on the cold heap.  */
extern void mp_advise_cold_heap (void);

/* In cold-cache.c.  */

/* Return SIZE cold bytes that this thread has at hand, or NULL.  */
extern void *mp_cold_cache_pop (size_t size);

/* Return SIZE cold bytes, with more FLAGS of mallocx, or NULL.  */
extern void *mp_cold_allocate (size_t size, int flags);

/* Return the cold PTR with a new SIZE, still cold, or NULL.  */
extern void *mp_cold_reallocate (void *ptr, size_t size);

/* Free the cold PTR.  */
extern void mp_cold_release (void *ptr);

/* In huge-pages.c.  */

/* Apply the huge_pages setting to the arenas that this thread allocates
   from.  */
extern void mp_install_thp_hooks (void);

/* Give ARENA the extent HOOKS.  Return whether it took them.  */
extern bool mp_set_hooks (unsigned arena, extent_hooks_t *hooks);

#pragma GCC visibility pop

#endif

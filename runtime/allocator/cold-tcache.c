/* SPDX-License-Identifier: MIT */
/* cold-tcache.c -- each thread's cache of cold allocations.
   jemalloc has fast paths only for its default cache, so a few freed
   allocations of each small size are kept here.  Behind them is one of
   jemalloc's explicit caches.  There are only 4093 of those, and further
   threads have no cache.  */
#include "runtime/allocator/cold-tcache.h"
#include "runtime/allocator/cold-arena.h"
#include "runtime/common/support/macros.h"
#include <jemalloc/jemalloc.h>
#include <pthread.h>

enum
{
  GRANULE = 16,
  /* Bin N holds allocations of N granules.  Bin 0 stays empty.  */
  BINS = 1024 / GRANULE + 1,
  BIN_CAPACITY = 24
};

struct cache
{
  /* The flags of mallocx for the cold arena and this cache; 0 at first.  */
  int flags;
  /* The index of the explicit tcache of jemalloc behind this cache.  */
  unsigned index;
  /* How many more allocations each bin can take.  */
  uint8_t free_slots[BINS];
  /* The free allocations of each bin, linked through their first words.  */
  void *free_lists[BINS];
};

_Static_assert(BINS <= UINT8_MAX && BIN_CAPACITY <= UINT8_MAX,
               "a bin's number and its free slots each fit a byte");

static MP_THREAD_LOCAL struct cache cache;
static pthread_key_t exit_key;
static bool has_exit_key;

/* The bin that serves each number of granules.  */
static uint8_t bin_for[BINS];

/* Destroy this thread's cache.  What it frees later goes to the arena.  */

static void
destroy_cache (void *unused)
{
  (void) unused;
  cache.flags = mp_cold_arena () | MALLOCX_TCACHE_NONE;
  for (int bin = 1; bin < BINS; bin++)
    for (cache.free_slots[bin] = 0; cache.free_lists[bin];)
      {
        void **ptr = cache.free_lists[bin];
        cache.free_lists[bin] = *ptr;
        dallocx (ptr, cache.flags);
      }
  mallctl ("tcache.destroy", NULL, NULL, &cache.index, sizeof cache.index);
}

/* Initialize the data that all the caches share.  */

static void
prepare_caches (void)
{
  has_exit_key = !pthread_key_create (&exit_key, destroy_cache);
  for (size_t granules = 1; granules < BINS; granules++)
    bin_for[granules] = nallocx (granules * GRANULE, 0) / GRANULE;
}

/* Create this thread's cache.  Return its flags for mallocx, or 0 if there is
   no cold arena.  */

static __attribute__ ((noinline)) int
create_cache (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  int arena = mp_cold_arena ();
  if (!arena)
    return 0;
  /* Set the flags first, since pthread_setspecific may allocate.  */
  cache.flags = arena | MALLOCX_TCACHE_NONE;
  pthread_once (&once, prepare_caches);
  size_t size = sizeof cache.index;
  if (!has_exit_key || mallctl ("tcache.create", &cache.index, &size, NULL, 0))
    return cache.flags;
  cache.flags = arena | MALLOCX_TCACHE (cache.index);
  for (int bin = 1; bin < BINS; bin++)
    cache.free_slots[bin] = BIN_CAPACITY;
  if (pthread_setspecific (exit_key, &cache))
    destroy_cache (NULL);
  return cache.flags;
}

/* Return the flags of mallocx for this thread's cold allocations, or 0.  */

static inline int
cold_flags (void)
{
  return MP_UNLIKELY (!cache.flags) ? create_cache () : cache.flags;
}

/* Return the bin for a request of SIZE bytes.  The smallest have none.  */

static inline unsigned
bin_of_request (size_t size)
{
  return size > sizeof (void *) && size <= (BINS - 1) * GRANULE
             ? bin_for[(size + GRANULE - 1) / GRANULE]
             : 0;
}

/* Record in the page map that PTR, which may be NULL, belongs in BIN, and
   return it.  All the allocations that start in one page have the same size
   class.  */

static void *
record_bin (void *ptr, unsigned bin)
{
  if (mp_is_cold (ptr))
    atomic_store_explicit (mp_cold_page_bin (ptr), bin, memory_order_relaxed);
  return ptr;
}

void *
mp_cold_cache_pop (size_t size)
{
  unsigned bin = bin_of_request (size);
  void **ptr = cache.free_lists[bin];
  if (ptr)
    {
      cache.free_lists[bin] = *ptr;
      cache.free_slots[bin]++;
    }
  return ptr;
}

void *
mp_cold_allocate (size_t size, int flags)
{
  int cold = cold_flags ();
  if (!cold)
    return NULL;
  void *ptr = flags ? NULL : mp_cold_cache_pop (size);
  return ptr ? ptr
             : record_bin (
                 mallocx (size, cold | flags),
                 bin_of_request (flags ? nallocx (size, flags) : size));
}

void *
mp_cold_reallocate (void *ptr, size_t size)
{
  void *moved = rallocx (ptr, size, cold_flags ());
  return record_bin (moved, bin_of_request (size));
}

void
mp_cold_release (void *ptr)
{
  unsigned bin
      = atomic_load_explicit (mp_cold_page_bin (ptr), memory_order_relaxed);
  if (MP_UNLIKELY (!cache.free_slots[bin]))
    dallocx (ptr, cold_flags ());
  else
    {
      *(void **) ptr = cache.free_lists[bin];
      cache.free_lists[bin] = ptr;
      cache.free_slots[bin]--;
    }
}

/* SPDX-License-Identifier: MIT */
/* cold-tcache.c -- each thread's cache of cold blocks.
   jemalloc has fast paths only for its default cache, so a few freed blocks of
   each small size wait here.  Behind them is one of jemalloc's explicit
   caches, of which there are 4093; further threads do without.  */
#include "runtime/allocator/allocator.h"
#include <pthread.h>

enum
{
  GRANULE = 16,
  /* Bin N holds blocks of N granules.  Bin 0 stays empty.  */
  BINS = 1024 / GRANULE + 1,
  BIN_CAPACITY = 24
};

struct cache
{
  /* The flags of mallocx for the cold arena and this cache; 0 at first.  */
  int flags;
  unsigned index;
  /* How many more blocks each bin takes, and a list of those that it has.  */
  uint8_t room[BINS];
  void *blocks[BINS];
};

static MP_THREAD_LOCAL struct cache cache;
static pthread_key_t ending_key;
static bool has_ending_key;

/* The bin that serves each number of granules.  */
static uint8_t bin_for[BINS];

/* Destroy this thread's cache.  What it frees later goes to the arena.  */

static void
destroy_cache (void *unused)
{
  (void) unused;
  cache.flags = mp_cold_arena () | MALLOCX_TCACHE_NONE;
  for (int bin = 1; bin < BINS; bin++)
    for (cache.room[bin] = 0; cache.blocks[bin];)
      {
        void **block = cache.blocks[bin];
        cache.blocks[bin] = *block;
        dallocx (block, cache.flags);
      }
  mallctl ("tcache.destroy", NULL, NULL, &cache.index, sizeof cache.index);
}

/* Make what all the caches share.  */

static void
prepare_caches (void)
{
  has_ending_key = !pthread_key_create (&ending_key, destroy_cache);
  for (size_t granules = 1; granules < BINS; granules++)
    bin_for[granules] = nallocx (granules * GRANULE, 0) / GRANULE;
}

/* Give this thread its flags, and return them; 0 if there is no cold
   arena.  */

static __attribute__ ((noinline)) int
create_cache (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  int arena = mp_cold_arena ();
  if (!arena)
    return 0;
  /* First, since pthread_setspecific may allocate.  */
  cache.flags = arena | MALLOCX_TCACHE_NONE;
  pthread_once (&once, prepare_caches);
  size_t size = sizeof cache.index;
  if (!has_ending_key
      || mallctl ("tcache.create", &cache.index, &size, NULL, 0))
    return cache.flags;
  cache.flags = arena | MALLOCX_TCACHE (cache.index);
  for (int bin = 1; bin < BINS; bin++)
    cache.room[bin] = BIN_CAPACITY;
  if (pthread_setspecific (ending_key, &cache))
    destroy_cache (NULL);
  return cache.flags;
}

/* Return the flags of mallocx for this thread's cold blocks, or 0.  */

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

/* Note that BLOCK, which may be NULL, belongs in BIN, and return it.  All the
   blocks that start in a page have one size.  */

static void *
note_bin (void *block, unsigned bin)
{
  if (mp_is_cold (block))
    atomic_store_explicit (mp_cold_page_note (block), bin,
                           memory_order_relaxed);
  return block;
}

void *
mp_cold_reuse (size_t size)
{
  unsigned bin = bin_of_request (size);
  void **block = cache.blocks[bin];
  if (block)
    {
      cache.blocks[bin] = *block;
      cache.room[bin]++;
    }
  return block;
}

void *
mp_cold_allocate (size_t size, int flags)
{
  int cold = cold_flags ();
  if (!cold)
    return NULL;
  void *block = flags ? NULL : mp_cold_reuse (size);
  return block ? block
               : note_bin (
                   mallocx (size, cold | flags),
                   bin_of_request (flags ? nallocx (size, flags) : size));
}

void *
mp_cold_reallocate (void *block, size_t size)
{
  void *moved = rallocx (block, size, cold_flags ());
  return note_bin (moved, bin_of_request (size));
}

void
mp_cold_release (void *block)
{
  unsigned bin
      = atomic_load_explicit (mp_cold_page_note (block), memory_order_relaxed);
  if (MP_UNLIKELY (!cache.room[bin]))
    dallocx (block, cold_flags ());
  else
    {
      *(void **) block = cache.blocks[bin];
      cache.blocks[bin] = block;
      cache.room[bin]--;
    }
}

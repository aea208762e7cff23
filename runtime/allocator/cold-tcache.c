/* SPDX-License-Identifier: MIT */
/* cold-tcache.c -- each thread's cache of cold allocations.
   jemalloc has fast paths only for its default cache, so a few freed
   allocations of each small size are kept here.  Behind them is one of
   jemalloc's explicit caches.  There are only 4093 of those, and further
   threads have no cache.  */
#include "runtime/allocator/cold-tcache.h"
#include "runtime/allocator/cold-arena.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/jemalloc/control.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/common/support/macros.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <pthread.h>

enum
{
  GRANULE = 16,
  /* Bin N holds allocations of N granules.  Bin 0 stays empty.  */
  BINS = 1024 / GRANULE + 1,
  BIN_CAPACITY = 24,
  /* Threads report in batches, so that they seldom write shared data.  */
  MAX_UNREPORTED_BYTES = 64 << 10
};

struct cache
{
  /* The flags of mallocx for the cold arena and this cache; 0 at first.  */
  int flags;
  /* The index of the explicit tcache of jemalloc behind this cache, if
     HAS_TCACHE.  */
  unsigned index;
  bool has_tcache;
  /* The bytes given to the arena less those taken, since the last report.  */
  ptrdiff_t shrinkage;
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

/* Return the usable size of PTR, which belongs in BIN.  */

static inline size_t
usable_size (void *ptr, unsigned bin)
{
  return bin ? bin * GRANULE : mp_jemalloc.sallocx (ptr, 0);
}

/* Tell the arena how much this thread has shrunk the heap.  */

static void
report_shrinkage (void)
{
  ptrdiff_t bytes = cache.shrinkage;
  cache.shrinkage = 0;
  mp_note_cold_shrinkage (bytes);
}

void
mp_flush_cold_cache (void)
{
  if (!cache.has_tcache)
    return;
  for (int bin = 1; bin < BINS; bin++)
    for (void *ptr; (ptr = mp_cold_cache_pop (bin * GRANULE));)
      {
        cache.shrinkage += usable_size (ptr, bin_for[bin]);
        mp_jemalloc.dallocx (ptr, cache.flags);
      }
  mallctl ("tcache.flush", NULL, NULL, &cache.index, sizeof cache.index);
  report_shrinkage ();
}

/* Destroy this thread's cache.  What it frees later goes to the arena.  */

static void
destroy_cache (void *unused)
{
  (void) unused;
  mp_flush_cold_cache ();
  cache = (struct cache){ .flags = mp_cold_arena () | MALLOCX_TCACHE_NONE,
                          .index = cache.index };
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
  if (!has_exit_key
      || !mp_read_control ("tcache.create", &cache.index, sizeof cache.index))
    return cache.flags;
  cache.has_tcache = true;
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

/* Return the bin for a request of SIZE bytes.  */

static inline unsigned
bin_of_request (size_t size)
{
  return size <= (BINS - 1) * GRANULE ? bin_for[(size + GRANULE - 1) / GRANULE]
                                      : 0;
}

/* Note that the arena got BYTES back from this thread, or handed out -BYTES.
 */

static inline void
note_shrinkage (ptrdiff_t bytes)
{
  cache.shrinkage += bytes;
  if (MP_UNLIKELY (cache.shrinkage > MAX_UNREPORTED_BYTES
                   || cache.shrinkage < -MAX_UNREPORTED_BYTES))
    report_shrinkage ();
}

/* Record PTR, which replaces an allocation of OLD_SIZE bytes, and return it.
   It is what the arena gave for SIZE and FLAGS, or NULL.  All the allocations
   that start in one page have the same size class.  */

static inline void *
record_allocation (void *ptr, size_t size, int flags, size_t old_size)
{
  if (!mp_is_cold (ptr))
    return ptr;
  unsigned bin = flags ? 0 : bin_of_request (size);
  size_t usable = bin ? bin * GRANULE : nallocx (size, flags);
  mp_set_bin (ptr, MP_COLD_HEAP, bin ? bin : bin_of_request (usable));
  note_shrinkage (old_size - usable);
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
             : record_allocation (mp_jemalloc.mallocx (size, cold | flags),
                                  size, flags, 0);
}

void *
mp_cold_reallocate (void *ptr, size_t size, int flags)
{
  size_t old_size = usable_size (ptr, mp_look_up (ptr).bin);
  return record_allocation (
      mp_jemalloc.rallocx (ptr, size, cold_flags () | flags), size, flags,
      old_size);
}

/* Give PTR, which belongs in BIN, to jemalloc.  */

static __attribute__ ((noinline)) void
release_to_arena (void *ptr, unsigned bin)
{
  int saved_errno = errno;
  size_t size = usable_size (ptr, bin);
  mp_jemalloc.dallocx (ptr, cold_flags ());
  note_shrinkage (size);
  errno = saved_errno;
}

void
mp_cold_release (void *ptr, unsigned bin)
{
  if (MP_UNLIKELY (!cache.free_slots[bin]))
    release_to_arena (ptr, bin);
  else
    {
      *(void **) ptr = cache.free_lists[bin];
      cache.free_lists[bin] = ptr;
      cache.free_slots[bin]--;
    }
}

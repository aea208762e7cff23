/* cold-cache.c -- each thread's cache of cold blocks.  It is one of jemalloc's
   explicit caches, of which there are 4093; further threads do without.  */
#include "runtime/allocator/allocator.h"
#include <pthread.h>

struct cache
{
  /* The flags of mallocx for the cold arena and this cache; 0 at first.  */
  int flags;
  unsigned index;
};

static MP_THREAD_LOCAL struct cache cache;
static pthread_key_t ending_key;
static bool has_ending_key;

/* Destroy this thread's cache.  What it frees later goes to the arena.  */

static void
destroy_cache (void *unused)
{
  (void) unused;
  cache.flags = mp_cold_arena () | MALLOCX_TCACHE_NONE;
  mallctl ("tcache.destroy", NULL, NULL, &cache.index, sizeof cache.index);
}

/* Create the key whose destructor tells of a thread's end.  */

static void
create_ending_key (void)
{
  has_ending_key = !pthread_key_create (&ending_key, destroy_cache);
}

/* Give this thread its flags, and return them; 0 if there is no cold arena. */

static __attribute__ ((noinline)) int
create_cache (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  int arena = mp_cold_arena ();
  if (!arena)
    return 0;
  /* First, since pthread_setspecific may allocate.  */
  cache.flags = arena | MALLOCX_TCACHE_NONE;
  pthread_once (&once, create_ending_key);
  size_t size = sizeof cache.index;
  if (!has_ending_key
      || mallctl ("tcache.create", &cache.index, &size, NULL, 0))
    return cache.flags;
  if (pthread_setspecific (ending_key, &cache))
    destroy_cache (NULL);
  else
    cache.flags = arena | MALLOCX_TCACHE (cache.index);
  return cache.flags;
}

/* Return the flags of mallocx for this thread's cold blocks, or 0.  */

static inline int
cold_flags (void)
{
  return MP_UNLIKELY (!cache.flags) ? create_cache () : cache.flags;
}

void *
mp_cold_allocate (size_t size, int flags)
{
  int cold = cold_flags ();
  return cold ? mallocx (size, cold | flags) : NULL;
}

void *
mp_cold_reallocate (void *block, size_t size)
{
  return rallocx (block, size, cold_flags ());
}

void
mp_cold_release (void *block)
{
  dallocx (block, cold_flags ());
}

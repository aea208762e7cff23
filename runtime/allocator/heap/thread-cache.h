/* SPDX-License-Identifier: MIT */
/* thread-cache.h -- the groups that a thread has reserved, from which it
   allocates without a lock.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_THREAD_CACHE_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_THREAD_CACHE_H
#include "runtime/allocator/heap/bins.h"
#include "runtime/allocator/heap/chunk.h"
#include "runtime/common/support/macros.h"
#include <pthread.h>

#pragma GCC visibility push(hidden)

struct mp_thread_cache
{
  /* MP_MAX_POOLED_BYTES, or 0 if the cache is disabled and the thread must
     leave the cursors alone.  */
  _Atomic size_t limit;
  /* Whether the thread is using the cursors.  */
  _Atomic bool busy;
  /* Whether a thread has it.  */
  _Atomic bool attached;
  /* This protects a cache that is disabled, and whether it must be flushed
     before it is enabled again.  */
  pthread_mutex_t lock;
  bool stale;

  /* What it has taken from the budget of all caches.  */
  size_t bytes;
  struct mp_thread_cache *next;
  /* The bins whose cursors have been used.  */
  uint64_t used_bins[(MP_BINS + 63) / 64];
  _Alignas(64) struct mp_cursor cursors[MP_BINS];
};

/* This thread's cache, or else one that is always disabled.  */
extern MP_THREAD_LOCAL struct mp_thread_cache *mp_thread_cache;

/* Start and end a use of the cursors of CACHE, which is this thread's.  The
   first returns its LIMIT.  A thread that flushes it supplies the memory
   barrier.  */
static inline size_t
mp_enter_cache (struct mp_thread_cache *cache)
{
  atomic_store_explicit (&cache->busy, true, memory_order_relaxed);
  atomic_signal_fence (memory_order_seq_cst);
#ifdef __SANITIZE_THREAD__
  /* ThreadSanitizer does not know membarrier.  */
  atomic_exchange (&cache->busy, true);
  return atomic_load (&cache->limit);
#else
  return atomic_load_explicit (&cache->limit, memory_order_relaxed);
#endif
}

static inline void
mp_leave_cache (struct mp_thread_cache *cache)
{
  atomic_store_explicit (&cache->busy, false, memory_order_release);
}

/* Return the key of the fast path for a heap whose bin for one byte is BIN.
   Its low bits are set, so that one OR with a size gives the cursor.  */
static inline unsigned
mp_bin_key (size_t bin)
{
  return bin * MP_SMALL_STEP + MP_SMALL_STEP - 1;
}

/* Return the bin for SIZE bytes, from 1 to MP_MAX_POOLED_BYTES, in the heap
   with KEY.  */
static inline size_t
mp_bin_for_key (size_t size, size_t key)
{
  return (key | (size - 1)) / MP_SMALL_STEP;
}

/* The fast path of allocation.  If this thread has a block at hand for SIZE
   bytes of the heap with KEY, store it in *BLOCK.  Return whether it has.  */
static inline __attribute__ ((always_inline)) bool
mp_take_cached (size_t size, size_t key, void **block)
{
  struct mp_thread_cache *cache = mp_thread_cache;
  if (MP_LIKELY (size - 1 < mp_enter_cache (cache)))
    {
      size_t scale = sizeof (struct mp_cursor) / MP_SMALL_STEP;
      struct mp_cursor *cursor
          = (struct mp_cursor *) ((char *) cache->cursors
                                  + ((key | (size - 1)) - mp_bin_key (0))
                                        * scale);
      if (MP_LIKELY (cursor->free))
        {
          *block = mp_pop_block (cursor, cursor->free);
          mp_leave_cache (cache);
          return true;
        }
    }
  mp_leave_cache (cache);
  return false;
}

/* Let threads have caches from now on.  */
extern void mp_start_thread_caches (void);

/* Return a block of BIN, or NULL.  FILLED is as for mp_allocate_block.  This
   preserves errno.  */
extern void *mp_allocate_cached (size_t bin, bool filled);

/* Count an allocation that did not use this thread's cache.  After enough of
   them it gets one, or has it enabled again.  The fast path writes to the
   cache, so threads must not share one for long.  */
extern void mp_count_cache_miss (void);

/* Make all threads give up their groups, apart from those that are
   allocating.  */
extern void mp_flush_thread_caches (void);

/* Keep caches from being made and flushed, for a fork.  This comes before the
   arenas in the order of locking.  */
extern void mp_lock_thread_caches (void);
extern void mp_unlock_thread_caches (bool in_child);

#pragma GCC visibility pop
#endif

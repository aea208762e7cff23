/* SPDX-License-Identifier: MIT */
/* thread-cache.c -- the groups that each thread has reserved.

   A thread takes its first blocks one by one, under an arena's lock.  Only a
   bin that it keeps using gets a group.  All caches share one budget, and the
   thread that exceeds it flushes them all.  Those that are in use fill again,
   so what sleeping threads hold is bounded whatever their number.

   To flush another thread's cache, we disable it, make all threads pass a
   memory barrier, and see that it is not busy.  So the owner needs no atomic
   instruction.  An owner that runs meanwhile flushes its cache itself, and
   need not wait for the others.  */
#include "runtime/allocator/heap/thread-cache.h"
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/heap/blocks.h"
#include "runtime/allocator/heap/lock.h"
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum
{
  /* A thread gets a cache after this many allocations, and a group after this
     many in one bin.  */
  CACHE_MISSES = 32,
  GROUP_MISSES = 8,
  /* The budget is this much for each arena, and once more.  */
  BUDGET_BYTES = 4 << 20,
  /* What a cache costs before it uses any bin, and for the cursors of each
     word of its USED_BINS.  */
  HEADER_BYTES = 4 << 10,
  WORD_BYTES = 64 * sizeof (struct mp_cursor),
  /* A thread stays with its group while this part of it is free.  */
  REUSE_DIVISOR = 4
};

static struct mp_thread_cache no_cache;
MP_THREAD_LOCAL struct mp_thread_cache *mp_thread_cache = &no_cache;
/* This thread's allocations without a cache, or -1 if it is exiting.  */
static MP_THREAD_LOCAL int misses;

/* The first lock lets one thread at a time flush all caches, and the second
   find a cache.  The list only grows.  */
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct mp_thread_cache *_Atomic caches;
/* What all caches hold, and what they held after the last flush if the kernel
   refused its barrier.  */
static _Atomic size_t total_bytes, unflushed_bytes;
static pthread_key_t exit_key;
static _Atomic bool started;

/* Give up the groups of CACHE, which is locked, not enabled and not busy.  */
static void
flush (struct mp_thread_cache *cache)
{
  for (size_t word = 0; word < MP_COUNT_OF (cache->used_bins); word++)
    for (uint64_t *bins = &cache->used_bins[word]; *bins; *bins &= *bins - 1)
      {
        struct mp_cursor *cursor
            = &cache->cursors[64 * word + __builtin_ctzll (*bins)];
        if (cursor->count)
          mp_release_cursor (cursor);
        cursor->misses = 0;
      }
  total_bytes -= cache->bytes;
  cache->bytes = 0;
  cache->stale = false;
}

/* Make every thread pass a memory barrier, and return whether that worked.  */
static bool
synchronize_threads (void)
{
  return !syscall (SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0)
         || (!syscall (SYS_membarrier,
                       MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0)
             && !syscall (SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0,
                          0));
}

/* Do as mp_flush_thread_caches, with the lock for that.  */
static void
flush_all (void)
{
  int saved_errno = errno;
  bool others = false;
  for (struct mp_thread_cache *cache = caches; cache; cache = cache->next)
    if (mp_try_lock (&cache->lock))
      {
        atomic_store (&cache->limit, 0);
        cache->stale = true;
        others |= cache->attached && cache != mp_thread_cache;
        mp_unlock (&cache->lock);
      }
  bool synchronized = !others || synchronize_threads ();
  for (struct mp_thread_cache *cache = caches; cache; cache = cache->next)
    {
      if (!mp_try_lock (&cache->lock))
        continue;
      if (cache->stale && (synchronized || cache == mp_thread_cache)
          && !atomic_load (&cache->busy) && cache->bytes)
        {
          flush (cache);
          /* The thread may never allocate again.  */
          if (cache != mp_thread_cache && sizeof *cache > mp_page_size ())
            madvise ((char *) cache + mp_page_size (),
                     sizeof *cache - mp_page_size (), MADV_DONTNEED);
        }
      mp_unlock (&cache->lock);
    }
  unflushed_bytes = synchronized ? 0 : total_bytes;
  errno = saved_errno;
}

void
mp_flush_thread_caches (void)
{
  mp_lock (&flush_lock);
  flush_all ();
  mp_unlock (&flush_lock);
}

/* Give up the cache DATA, since this thread is exiting.  */
static void
detach (void *data)
{
  struct mp_thread_cache *cache = data;
  mp_thread_cache = &no_cache;
  misses = -1;
  mp_lock (&cache->lock);
  atomic_store (&cache->limit, 0);
  flush (cache);
  mp_unlock (&cache->lock);
  cache->attached = false;
}

/* Give this thread a cache that no other has, unless that must wait.  */
static void
attach (void)
{
  if (!mp_try_lock (&list_lock))
    return;
  struct mp_thread_cache *cache = caches;
  while (cache && cache->attached)
    cache = cache->next;
  if (!cache && (cache = mp_alloc_pages (sizeof *cache)))
    {
      pthread_mutex_init (&cache->lock, NULL);
      cache->next = caches;
      caches = cache;
    }
  if (cache)
    {
      cache->attached = true;
      mp_thread_cache = cache;
    }
  mp_unlock (&list_lock);
  /* This may allocate.  */
  if (cache && pthread_setspecific (exit_key, cache))
    detach (cache);
}

static inline void
charge (struct mp_thread_cache *cache, size_t bytes)
{
  cache->bytes += bytes;
  total_bytes += bytes;
}

void
mp_count_cache_miss (void)
{
  if (atomic_load_explicit (&mp_thread_cache->limit, memory_order_relaxed)
      || misses < 0 || ++misses < CACHE_MISSES || !started)
    return;
  misses = 0;
  if (mp_thread_cache == &no_cache)
    attach ();
  struct mp_thread_cache *cache = mp_thread_cache;
  if (cache == &no_cache || !mp_try_lock (&cache->lock))
    return;
  if (cache->stale)
    flush (cache);
  charge (cache, HEADER_BYTES);
  atomic_store (&cache->limit, MP_MAX_POOLED_BYTES);
  mp_unlock (&cache->lock);
}

static inline bool
is_over_budget (void)
{
  return total_bytes
         > unflushed_bytes + (size_t) BUDGET_BYTES * (1 + mp_arena_count ());
}

/* Give the cursor of BIN in CACHE, which has no group, its first.  Return
   whether it has one.  */
static bool
start_cursor (struct mp_thread_cache *cache, size_t bin, bool filled)
{
  struct mp_cursor *cursor = &cache->cursors[bin];
  if (!cache->used_bins[bin / 64])
    charge (cache, WORD_BYTES);
  cache->used_bins[bin / 64] |= (uint64_t) 1 << bin % 64;
  cursor->misses += cursor->misses <= GROUP_MISSES;
  /* A flush takes a while, and the budget must hold meanwhile.  */
  if (cursor->misses <= GROUP_MISSES || is_over_budget ()
      || !mp_refill_cursor (cursor, bin, filled))
    return false;
  charge (cache, (size_t) cursor->count * cursor->block_size);
  return true;
}

/* Give CURSOR, which has used up its blocks of BIN, more of them.  Return
   whether there are any.  */
static inline bool
refill (struct mp_cursor *cursor, size_t bin, bool filled)
{
  uint64_t free = mp_free_blocks (cursor->states, cursor->count);
  if (!free || REUSE_DIVISOR * mp_count_bits (free) < cursor->count)
    return mp_refill_cursor (cursor, bin, filled);
  cursor->free = free;
  return true;
}

/* Flush all caches if they are over their budget.  */
static void
keep_budget (void)
{
  if (!is_over_budget () || !mp_try_lock (&flush_lock))
    return;
  flush_all ();
  mp_unlock (&flush_lock);
}

/* Do as mp_allocate_cached for a thread that has no group of BIN.  It has
   entered CACHE, which is ENABLED or not.  */
static __attribute__ ((noinline)) void *
allocate_without_group (struct mp_thread_cache *cache, bool enabled,
                        size_t bin, bool filled)
{
  struct mp_cursor *cursor = &cache->cursors[bin];
  void *block = enabled && start_cursor (cache, bin, filled)
                    ? mp_pop_block (cursor, cursor->free)
                    : NULL;
  mp_leave_cache (cache);
  mp_count_cache_miss ();
  keep_budget ();
  return block ? block : mp_allocate_block (bin, filled);
}

void *
mp_allocate_cached (size_t bin, bool filled)
{
  struct mp_thread_cache *cache = mp_thread_cache;
  struct mp_cursor *cursor = &cache->cursors[bin];
  bool enabled = mp_enter_cache (cache);
  if (MP_UNLIKELY (!enabled || !cursor->count))
    return allocate_without_group (cache, enabled, bin, filled);
  void *block = cursor->free || refill (cursor, bin, filled)
                    ? mp_pop_block (cursor, cursor->free)
                    : NULL;
  mp_leave_cache (cache);
  return block;
}

void
mp_start_thread_caches (void)
{
  started = !pthread_key_create (&exit_key, detach);
}

void
mp_lock_thread_caches (void)
{
  pthread_mutex_lock (&flush_lock);
  pthread_mutex_lock (&list_lock);
}

void
mp_unlock_thread_caches (bool in_child)
{
  /* The other threads are gone.  New ones get their caches, unless a flush
     comes first.  */
  for (struct mp_thread_cache *cache = in_child ? caches : NULL; cache;
       cache = cache->next)
    if (cache != mp_thread_cache && !cache->busy
        && !pthread_mutex_trylock (&cache->lock))
      {
        cache->attached = false;
        pthread_mutex_unlock (&cache->lock);
      }
  pthread_mutex_unlock (&list_lock);
  pthread_mutex_unlock (&flush_lock);
}

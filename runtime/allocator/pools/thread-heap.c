/* SPDX-License-Identifier: MIT */
/* thread-heap.c -- the chunks that each thread owns.

   A thread allocates from one current chunk for each bin.  It frees a block of
   any chunk of its own without a lock or an atomic instruction, and other
   threads push theirs on the chunk's remote list.

   A free takes the slow path only if it leaves a chunk below its watermark.
   Whichever thread that is then locks the owner's heap and moves the chunk on:
   from full to partial, or back to the segments once it is empty.  So memory
   returns to the system even while its owner sleeps.  If the owner and another
   thread free a chunk's last two blocks at once, both may miss that.  The
   chunk then stays partial, and is used again.

   An exiting thread leaves its chunks to a heap of orphans, from which other
   threads adopt them.  In a forked child, the other threads' heaps are like
   those of threads that sleep.

   The order of locking is: the registry, a thread's heap, the orphans, the
   segments.  */
#include "runtime/allocator/pools/thread-heap.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/pools/lock.h"
#include "runtime/allocator/pools/segments.h"
#include "runtime/common/support/mmap.h"

enum
{
  BINS = MP_POOLS * MP_POOL_CLASSES,
  /* A full chunk becomes partial when this part of it is free.  Reusing each
     block at once would send every allocation down the slow path.  */
  REUSE_DIVISOR = 16,
  /* The most empty chunks that a heap keeps of each set of segments.  */
  MAX_SPARES = 4,
  /* The most chunks that stay current although they have been empty.  */
  MAX_RETAINED = 128
};

_Static_assert(MP_POOLS <= 64 && BINS <= UINT16_MAX,
               "a set of pools fits a word, and a bin's number fits 16 bits");

/* Heaps are reused but never unmapped, since another thread may be about to
   lock one.  Only the pages for the pools in use become resident.  */
struct mp_thread_heap
{
  /* The lock protects the lists.  */
  pthread_mutex_t lock;
  struct mp_link *full, *spares[MP_SEGMENT_SETS];
  unsigned spare_counts[MP_SEGMENT_SETS];

  /* The next of all heaps, and of those without a thread.  */
  struct mp_thread_heap *next, *next_unused;

  /* Only the heap's thread uses the next five.  */
  _Alignas(64) uint64_t pools_in_use;
  /* The bins whose chunks are retained: as a ring, with the number of entries
     ever made, and as a set.  */
  uint16_t retained[MAX_RETAINED];
  size_t retained_count;
  uint64_t retained_set[BINS / 64];
  struct mp_chunk *current[BINS];

  /* The partial chunks of each bin.  The oldest is first, as it has had most
     time to drain.  */
  struct mp_link *partial[BINS];
};

/* glibc's initializer of a mutex is all zeros.  */
static struct mp_thread_heap orphans;

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static struct mp_thread_heap *all_heaps, *unused_heaps;
static pthread_key_t exit_key;

MP_THREAD_LOCAL struct mp_pool_thread mp_pool_thread
    = { .current = orphans.current };
static MP_THREAD_LOCAL bool exiting;

static inline size_t
bin_of (const struct mp_chunk *chunk)
{
  return mp_pool_bin (chunk->pool, chunk->block_size, true);
}

/* Return the segments that POOL takes its chunks from.  Only eviction can tell
   which pages of the mostly idle heap are in use.  */

static inline enum mp_segment_set
set_for (size_t pool)
{
  return pool == MP_COLD_POOL
                 || (pool == mp_pool_of_heap (MP_MOSTLY_IDLE_HEAP)
                     && mp_uses_cold_files)
             ? MP_COLD_SEGMENTS
             : MP_BUSY_SEGMENTS;
}

static inline enum mp_chunk_state
state_of (struct mp_chunk *chunk)
{
  return atomic_load_explicit (&chunk->state, memory_order_acquire);
}

/* Put CHUNK in HEAP with STATE.  */

static inline void
assign (struct mp_chunk *chunk, struct mp_thread_heap *heap,
        enum mp_chunk_state state)
{
  atomic_store_explicit (&chunk->owner, heap, memory_order_release);
  atomic_store_explicit (&chunk->state, state, memory_order_release);
}

/* Remove and return the first chunk of LIST, or return NULL.  */

static inline struct mp_chunk *
take_first (struct mp_link **list)
{
  struct mp_link *first = *list;
  if (first)
    mp_list_remove (list, first);
  return (struct mp_chunk *) first;
}

/* The functions from here to the next such comment need the lock of HEAP.  */

static void
return_chunk (struct mp_chunk *chunk)
{
  assign (chunk, NULL, MP_CHUNK_EMPTY);
  mp_return_chunk (chunk);
}

/* Dispose of the empty CHUNK of HEAP, which is in no list.  */

static void
discard (struct mp_thread_heap *heap, struct mp_chunk *chunk)
{
  enum mp_segment_set set = set_for (chunk->pool);
  if (heap == &orphans || heap->spare_counts[set] == MAX_SPARES)
    {
      return_chunk (chunk);
      return;
    }
  assign (chunk, heap, MP_CHUNK_EMPTY);
  mp_list_append (&heap->spares[set], &chunk->link);
  heap->spare_counts[set]++;
}

static void
return_spares (struct mp_thread_heap *heap)
{
  for (int set = 0; set < MP_SEGMENT_SETS; set++)
    for (; heap->spare_counts[set]; heap->spare_counts[set]--)
      return_chunk (take_first (&heap->spares[set]));
}

/* Return the list of HEAP for CHUNK, which is full or partial.  */

static struct mp_link **
list_for (struct mp_thread_heap *heap, struct mp_chunk *chunk)
{
  return state_of (chunk) == MP_CHUNK_FULL ? &heap->full
                                           : &heap->partial[bin_of (chunk)];
}

/* Put CHUNK, which is in no list, in HEAP as full or partial by STATE.  */

static void
enlist (struct mp_thread_heap *heap, struct mp_chunk *chunk,
        enum mp_chunk_state state)
{
  assign (chunk, heap, state);
  mp_list_append (list_for (heap, chunk), &chunk->link);
  mp_set_watermark (chunk,
                    state == MP_CHUNK_FULL
                        ? chunk->capacity - chunk->capacity / REUSE_DIVISOR + 1
                        : 1);
}

/* Move on CHUNK of HEAP, which is full or partial, if it is below its
   watermark.  */

static void
settle (struct mp_thread_heap *heap, struct mp_chunk *chunk)
{
  unsigned live;
  while ((live = mp_live_blocks (chunk)) < chunk->watermark)
    {
      mp_list_remove (list_for (heap, chunk), &chunk->link);
      if (!live)
        {
          discard (heap, chunk);
          return;
        }
      enlist (heap, chunk, MP_CHUNK_PARTIAL);
    }
}

/* Make a partial chunk of BIN in HEAP a current one of this thread.  Return
   it, or NULL if there is none.  */

static struct mp_chunk *
take_partial (struct mp_thread_heap *heap, size_t bin)
{
  struct mp_chunk *chunk = take_first (&heap->partial[bin]);
  if (chunk)
    assign (chunk, mp_pool_thread.heap, MP_CHUNK_CURRENT);
  return chunk;
}

/* Return a new current chunk for BIN of this thread's HEAP, or NULL.  DENSE
   says that the last one was filled.  */

static struct mp_chunk *
find_chunk (struct mp_thread_heap *heap, size_t bin, bool dense)
{
  struct mp_chunk *chunk = take_partial (heap, bin);
  if (!chunk && !mp_list_looks_empty (&orphans.partial[bin]))
    {
      mp_lock (&orphans.lock);
      chunk = take_partial (&orphans, bin);
      mp_unlock (&orphans.lock);
    }
  if (chunk)
    return chunk;

  enum mp_segment_set set = set_for (bin / MP_POOL_CLASSES);
  if ((chunk = take_first (&heap->spares[set])))
    heap->spare_counts[set]--;
  else if (!(chunk = mp_take_chunk (set, dense)))
    return NULL;
  /* A bin with few blocks reuses the same ones again and again.  At the starts
     of their chunks, those of all bins would compete for one cache set.  */
  mp_format_chunk (chunk, bin / MP_POOL_CLASSES,
                   (bin % MP_POOL_CLASSES + 1) * MP_POOL_GRAIN, !dense);
  assign (chunk, heap, MP_CHUNK_CURRENT);
  return chunk;
}

/* Leave CHUNK, which is in no list, to the orphans with STATE.  This needs
   their lock too.  */

static void
abandon (struct mp_chunk *chunk, enum mp_chunk_state state)
{
  enlist (&orphans, chunk, state);
  settle (&orphans, chunk);
}

/* The remaining functions take the locks that they need.  */

/* Call VISIT with HEAP for each bin of the pools that it has used.  */

static void
for_each_bin (struct mp_thread_heap *heap,
              void (*visit) (struct mp_thread_heap *heap, size_t bin))
{
  for (uint64_t pools = heap->pools_in_use; pools; pools &= pools - 1)
    for (size_t i = 0; i < MP_POOL_CLASSES; i++)
      visit (heap, (size_t) __builtin_ctzll (pools) * MP_POOL_CLASSES + i);
}

/* Abandon the current and partial chunks of BIN in HEAP, under its lock and
   the orphans'.  */

static void
abandon_bin (struct mp_thread_heap *heap, size_t bin)
{
  if (heap->current[bin])
    {
      abandon (heap->current[bin], MP_CHUNK_PARTIAL);
      heap->current[bin] = NULL;
    }
  while (heap->partial[bin])
    abandon (take_first (&heap->partial[bin]), MP_CHUNK_PARTIAL);
}

/* Give up the heap DATA, since this thread is exiting.  */

static void
destroy_heap (void *data)
{
  struct mp_thread_heap *heap = data;
  mp_pool_thread = (struct mp_pool_thread){ .current = orphans.current };
  exiting = true;

  mp_lock (&heap->lock);
  return_spares (heap);
  mp_lock (&orphans.lock);
  for_each_bin (heap, abandon_bin);
  while (heap->full)
    abandon (take_first (&heap->full), MP_CHUNK_FULL);
  mp_unlock (&orphans.lock);
  mp_unlock (&heap->lock);
  heap->pools_in_use = 0;

  mp_lock (&registry_lock);
  heap->next_unused = unused_heaps;
  unused_heaps = heap;
  mp_unlock (&registry_lock);
}

/* Give this thread a heap, if possible.  */

static void
create_heap (void)
{
  mp_lock (&registry_lock);
  struct mp_thread_heap *heap = unused_heaps;
  if (heap)
    unused_heaps = heap->next_unused;
  else if ((heap = mp_alloc_pages (sizeof *heap)))
    {
      pthread_mutex_init (&heap->lock, NULL);
      if (mp_holds_all_locks)
        pthread_mutex_lock (&heap->lock);
      heap->next = all_heaps;
      all_heaps = heap;
    }
  mp_unlock (&registry_lock);
  if (!heap)
    return;
  /* Set these first, since pthread_setspecific may allocate.  */
  mp_pool_thread.heap = heap;
  if (!mp_options.stats)
    mp_pool_thread.current = heap->current;
  if (pthread_setspecific (exit_key, heap))
    destroy_heap (heap);
}

/* Replace the current chunk of BIN in this thread's HEAP, which is exhausted
   or NULL.  Return the new one, or NULL.  */

static struct mp_chunk *
replace_current (struct mp_thread_heap *heap, size_t bin)
{
  struct mp_chunk *old = heap->current[bin];
  heap->pools_in_use |= (uint64_t) 1 << bin / MP_POOL_CLASSES;
  mp_lock (&heap->lock);
  if (old)
    {
      enlist (heap, old, MP_CHUNK_FULL);
      settle (heap, old);
    }
  heap->current[bin] = find_chunk (heap, bin, old);
  mp_unlock (&heap->lock);
  return heap->current[bin];
}

void *
mp_pool_allocate (size_t bin)
{
  if (MP_UNLIKELY (!mp_pool_thread.heap) && !exiting)
    create_heap ();
  struct mp_thread_heap *heap = mp_pool_thread.heap;
  if (!heap)
    return NULL;
  struct mp_chunk *chunk = heap->current[bin];
  while (!chunk || !(chunk->free_list || mp_refill_free_list (chunk)))
    if (!(chunk = replace_current (heap, bin)))
      return NULL;
  return mp_pop_block (chunk);
}

/* Dispose of the current chunk of BIN in this thread's HEAP if it is empty,
   and otherwise watch for when it is.  */

static void
stop_retaining (struct mp_thread_heap *heap, size_t bin)
{
  struct mp_chunk *chunk = heap->current[bin];
  if (!chunk)
    return;
  if (mp_live_blocks (chunk))
    {
      mp_set_watermark (chunk, 1);
      return;
    }
  heap->current[bin] = NULL;
  mp_lock (&heap->lock);
  discard (heap, chunk);
  mp_unlock (&heap->lock);
}

/* Keep the empty CHUNK of this thread's HEAP current for a while, as many bins
   have one block at a time.  Its frees stay on the fast path meanwhile.  */

static void
retain (struct mp_thread_heap *heap, struct mp_chunk *chunk)
{
  size_t bin = bin_of (chunk);
  mp_set_watermark (chunk, 0);
  if (heap->retained_set[bin / 64] >> bin % 64 & 1)
    return;
  heap->retained_set[bin / 64] |= (uint64_t) 1 << bin % 64;
  uint16_t *entry = &heap->retained[heap->retained_count % MAX_RETAINED];
  if (heap->retained_count++ >= MAX_RETAINED)
    {
      heap->retained_set[*entry / 64] &= ~((uint64_t) 1 << *entry % 64);
      stop_retaining (heap, *entry);
    }
  *entry = bin;
}

/* By now CHUNK may have gone to another heap, or to none.  */

void
mp_review_chunk (struct mp_chunk *chunk)
{
  /* Only this thread can make a chunk its own, so the state is read first.  */
  bool current = state_of (chunk) == MP_CHUNK_CURRENT;
  struct mp_thread_heap *heap = mp_chunk_owner (chunk);
  if (current && heap && heap == mp_pool_thread.heap)
    retain (heap, chunk);
  for (bool settled = current; !settled;)
    {
      heap = atomic_load_explicit (&chunk->owner, memory_order_acquire);
      if (!heap)
        return;
      mp_lock (&heap->lock);
      settled = mp_chunk_owner (chunk) == heap;
      if (settled && state_of (chunk) >= MP_CHUNK_FULL)
        settle (heap, chunk);
      mp_unlock (&heap->lock);
    }
}

void
mp_pool_release_remote (void *block, struct mp_chunk *chunk)
{
  if (MP_UNLIKELY (mp_push_remote_block (chunk, block)))
    mp_review_chunk (chunk);
}

void
mp_flush_thread_heap (void)
{
  struct mp_thread_heap *heap = mp_pool_thread.heap;
  if (!heap)
    return;
  for_each_bin (heap, stop_retaining);
  mp_lock (&heap->lock);
  return_spares (heap);
  mp_unlock (&heap->lock);
}

static void
lock_all (void)
{
  mp_lock (&registry_lock);
  for (struct mp_thread_heap *heap = all_heaps; heap; heap = heap->next)
    mp_lock (&heap->lock);
  mp_lock (&orphans.lock);
  mp_lock (&mp_segments_lock);
  mp_holds_all_locks = true;
}

static void
unlock_all (void)
{
  mp_holds_all_locks = false;
  mp_unlock (&mp_segments_lock);
  mp_unlock (&orphans.lock);
  for (struct mp_thread_heap *heap = all_heaps; heap; heap = heap->next)
    mp_unlock (&heap->lock);
  mp_unlock (&registry_lock);
}

bool
mp_start_pools (void)
{
  return !pthread_key_create (&exit_key, destroy_heap)
         && !pthread_atfork (lock_all, unlock_all, unlock_all);
}

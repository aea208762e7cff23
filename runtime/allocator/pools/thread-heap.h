/* SPDX-License-Identifier: MIT */
/* thread-heap.h -- allocate and free the blocks of pools.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_POOLS_THREAD_HEAP_H
#define MEMPROF_RUNTIME_ALLOCATOR_POOLS_THREAD_HEAP_H

#include "profile/format/raw.h"
#include "runtime/allocator/pools/chunk.h"
#include "runtime/common/support/macros.h"

#pragma GCC visibility push(hidden)

enum
{
  /* The small blocks of the cold heap have a pool too, after the others.  */
  MP_COLD_POOL = MP_HEAPS - MP_FIRST_POOL,
  MP_POOLS,
  /* Size class N has blocks of N + 1 grains.  Those of the odd classes are
     aligned to 16 bytes.  */
  MP_POOL_GRAIN = 8,
  MP_POOL_CLASSES = MP_MAX_POOLED_BYTES / MP_POOL_GRAIN
};

/* What the fast paths need to know of a thread.  */
struct mp_pool_thread
{
  /* The current chunk of each bin, which is a size class of a pool.  With
     stats=1 they all seem to be NULL, so that the slow path counts.  */
  struct mp_chunk *const *current;
  /* The thread's heap, or NULL.  */
  struct mp_thread_heap *heap;
};

extern MP_THREAD_LOCAL struct mp_pool_thread mp_pool_thread;

/* Prepare for threads and for fork.  Return whether pools can be used.  */
extern bool mp_start_pools (void);

/* Return a block of BIN, or NULL if there is no memory or the thread is
   exiting.  */
extern void *mp_pool_allocate (size_t bin);

/* Act on CHUNK, which a free has left below its watermark.  */
extern void mp_review_chunk (struct mp_chunk *chunk);

/* Free BLOCK of CHUNK, which is not this thread's.  */
extern void mp_pool_release_remote (void *block, struct mp_chunk *chunk);

/* Give back the empty chunks that this thread keeps.  */
extern void mp_flush_thread_heap (void);

/* Return the pool of HEAP, which is not the default one.  */

static inline size_t
mp_pool_of_heap (enum mp_heap heap)
{
  return heap == MP_COLD_HEAP ? MP_COLD_POOL : heap - MP_FIRST_POOL;
}

static inline enum mp_heap
mp_heap_of_chunk (const struct mp_chunk *chunk)
{
  return chunk->pool == MP_COLD_POOL ? MP_COLD_HEAP
                                     : MP_FIRST_POOL + chunk->pool;
}

/* Return the bin of POOL for SIZE bytes, from 1 to MP_MAX_POOLED_BYTES.  Its
   blocks are aligned to 16 bytes, unless ALIGN_8.  */

static inline size_t
mp_pool_bin (size_t pool, size_t size, bool align_8)
{
  return pool * MP_POOL_CLASSES + ((size - 1) / MP_POOL_GRAIN | !align_8);
}

/* The fast path of allocation.  Return the current chunk for a request of SIZE
   with HINT, if that is cold or for a pool and a block is at hand; otherwise
   NULL.  */

static inline struct mp_chunk *
mp_ready_chunk (size_t size, unsigned hint)
{
  size_t pool = (hint & ~MP_HINT_ALIGN_8) - MP_FIRST_POOL_HINT;
  if (MP_UNLIKELY (pool >= MP_COLD_POOL))
    {
      if ((hint & ~MP_HINT_ALIGN_8) >= MP_MIN_NOTCOLD_HINT)
        return NULL;
      pool = MP_COLD_POOL;
    }
  if (MP_UNLIKELY (size - 1 >= MP_MAX_POOLED_BYTES))
    return NULL;
  struct mp_chunk *chunk
      = mp_pool_thread
            .current[mp_pool_bin (pool, size, hint & MP_HINT_ALIGN_8)];
  return MP_UNLIKELY (!chunk) || MP_UNLIKELY (!chunk->free_list) ? NULL
                                                                 : chunk;
}

/* Free BLOCK of CHUNK, which belongs to OWNER.  This preserves errno.  */

static inline void
mp_pool_release (void *block, struct mp_chunk *chunk,
                 const struct mp_thread_heap *owner)
{
  if (MP_UNLIKELY (owner != mp_pool_thread.heap))
    mp_pool_release_remote (block, chunk);
  else if (MP_UNLIKELY (mp_push_block (chunk, block)))
    mp_review_chunk (chunk);
}

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* chunk.c -- the free lists of one chunk.  */
#include "runtime/allocator/pools/chunk.h"

enum
{
  /* Blocks go on the free list in batches of this size, so that a chunk's
     memory is touched only as it is needed.  */
  CARVED_BYTES = 1024,
  /* Addresses this far apart share a set of the first-level cache.  */
  CACHE_WAY_BYTES = 4096,
  CACHE_LINE_BYTES = 64
};

_Static_assert(MP_MAX_POOLED_BYTES <= CARVED_BYTES, "a batch has a block");

struct mp_chunk *_Atomic mp_chunk_root[1 << MP_MAP_ROOT_BITS];

/* Return the first block on the list of the word REMOTE, or NULL.  START is
   the address of its chunk.  */

static inline void *
remote_head (char *start, uint64_t remote)
{
  size_t head = remote >> MP_REMOTE_HEAD_SHIFT;
  return head ? start + head - 1 : NULL;
}

bool
mp_push_remote_block (struct mp_chunk *chunk, void *block)
{
  uint64_t offset = (uintptr_t) block % MP_CHUNK_BYTES;
  uint64_t remote
      = atomic_load_explicit (&chunk->remote, memory_order_relaxed);
  uint32_t limit;
  do
    {
      *(void **) block = remote_head ((char *) block - offset, remote);
      limit = (uint32_t) remote + 1;
    }
  while (!atomic_compare_exchange_weak_explicit (
      &chunk->remote, &remote, (offset + 1) << MP_REMOTE_HEAD_SHIFT | limit,
      memory_order_acq_rel, memory_order_relaxed));
  return atomic_load_explicit (&chunk->used, memory_order_relaxed) < limit;
}

void
mp_format_chunk (struct mp_chunk *chunk, unsigned pool, size_t block_size,
                 bool stagger)
{
  /* An odd factor spreads neighbouring chunks over all the cache's sets.  */
  uint32_t offset = ((uintptr_t) chunk->start >> MP_CHUNK_BITS) * 11
                    * CACHE_LINE_BYTES % CACHE_WAY_BYTES;
  chunk->free_list = NULL;
  chunk->pool = pool;
  chunk->block_size = block_size;
  chunk->capacity = MP_CHUNK_BYTES / chunk->block_size;
  chunk->carved = 0;
  chunk->next_block = stagger ? offset / chunk->block_size : 0;
  chunk->watermark = 1;
  atomic_store_explicit (&chunk->used, 0, memory_order_relaxed);
  atomic_store_explicit (&chunk->remote, 1, memory_order_relaxed);
}

/* Put the next unused blocks of CHUNK on its free list, in the order of their
   addresses.  */

static void
carve (struct mp_chunk *chunk)
{
  size_t size = chunk->block_size;
  unsigned first = chunk->next_block;
  unsigned left
      = chunk->capacity - (first > chunk->carved ? first : chunk->carved);
  unsigned count = CARVED_BYTES / chunk->block_size;
  if (count > left)
    count = left;
  chunk->carved += count;
  chunk->next_block = first + count == chunk->capacity ? 0 : first + count;

  char *block = chunk->start + first * size;
  chunk->free_list = block;
  for (char *last = block + (count - 1) * size; block < last; block += size)
    *(void **) block = block + size;
  *(void **) block = NULL;

  /* Fetch the next batch while this one is used.  */
  size_t offset = (first + count) * size;
  size_t end = offset + CARVED_BYTES < MP_CHUNK_BYTES ? offset + CARVED_BYTES
                                                      : MP_CHUNK_BYTES;
  for (; offset < end; offset += CACHE_LINE_BYTES)
    __builtin_prefetch (chunk->start + offset, 1);
}

/* Move the blocks that other threads have freed to the free list of CHUNK.  */

static void
collect (struct mp_chunk *chunk)
{
  uint64_t remote = atomic_exchange_explicit (&chunk->remote, chunk->watermark,
                                              memory_order_acq_rel);
  chunk->free_list = remote_head (chunk->start, remote);
  atomic_store_explicit (
      &chunk->used,
      atomic_load_explicit (&chunk->used, memory_order_relaxed)
          - ((uint32_t) remote - chunk->watermark),
      memory_order_relaxed);
}

bool
mp_refill_free_list (struct mp_chunk *chunk)
{
  if (chunk->carved < chunk->capacity)
    carve (chunk);
  else if (atomic_load_explicit (&chunk->remote, memory_order_relaxed)
           >> MP_REMOTE_HEAD_SHIFT)
    collect (chunk);
  return chunk->free_list;
}

void
mp_set_watermark (struct mp_chunk *chunk, unsigned watermark)
{
  /* A remote free either comes before this, and the caller sees it, or sees
     the new watermark and all that the caller has stored.  */
  atomic_fetch_add_explicit (&chunk->remote,
                             (uint64_t) watermark - chunk->watermark,
                             memory_order_acq_rel);
  chunk->watermark = watermark;
}

unsigned
mp_live_blocks (struct mp_chunk *chunk)
{
  uint32_t limit = atomic_load_explicit (&chunk->remote, memory_order_acquire);
  return atomic_load_explicit (&chunk->used, memory_order_acquire)
         - (limit - chunk->watermark);
}

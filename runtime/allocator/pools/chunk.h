/* SPDX-License-Identifier: MIT */
/* chunk.h -- a run of blocks of one pool and one size, and its descriptor.

   A block has no header.  The descriptors are the leaves of a radix tree, so
   free reaches one by a single load, whatever the address.  They are never
   unmapped, so a thread may still look at one whose last block it has just
   freed.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_POOLS_CHUNK_H
#define MEMPROF_RUNTIME_ALLOCATOR_POOLS_CHUNK_H

#include "profile/format/raw.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/pools/list.h"
#include <stdatomic.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum
{
  MP_CHUNK_BITS = 15,
  MP_CHUNK_BYTES = 1 << MP_CHUNK_BITS,
  MP_CHUNKS_PER_LEAF = 1 << (MP_MAP_SPAN_BITS - MP_CHUNK_BITS)
};

enum mp_chunk_state
{
  /* It has no blocks.  */
  MP_CHUNK_EMPTY,
  /* Its owner allocates from it.  */
  MP_CHUNK_CURRENT,
  /* It has too few free blocks to be worth allocating from.  */
  MP_CHUNK_FULL,
  /* It waits to become current again.  */
  MP_CHUNK_PARTIAL
};

/* The low half of a chunk's remote word is its limit: the watermark plus the
   number of blocks that other threads have freed.  The high half is the offset
   of the first of those blocks plus one, or 0.  */
#define MP_REMOTE_HEAD_SHIFT 32

struct mp_chunk
{
  /* Its place in a list of its owner's.  */
  _Alignas(64) struct mp_link link;
  /* The heap that it belongs to, or NULL if these addresses are in no pool.
     This changes only under that heap's lock.  */
  struct mp_thread_heap *_Atomic owner;
  /* The blocks that the owner can allocate, linked through their first
     words.  */
  void *free_list;
  /* The blocks that other threads have freed.  */
  _Atomic uint64_t remote;
  /* How many blocks are live or on the remote list.  Only the owner's thread
     writes this.  */
  _Atomic uint32_t used;
  /* A free that leaves fewer live blocks than this takes the slow path.  */
  uint16_t watermark;
  uint16_t block_size;
  char *start;
  /* The number of blocks, how many of them have been on the free list, and the
     index of the next one to go there.  */
  uint16_t capacity, carved, next_block;
  uint8_t pool;
  /* An enum mp_chunk_state.  */
  _Atomic uint8_t state;
};

_Static_assert(sizeof (struct mp_chunk) == 64,
               "a descriptor has a cache line to itself");

/* Each element is NULL, or an array of MP_CHUNKS_PER_LEAF descriptors.  */
extern struct mp_chunk *_Atomic mp_chunk_root[1 << MP_MAP_ROOT_BITS];

/* Return the leaf for PTR, which may be any address, or NULL.  */

static inline struct mp_chunk *
mp_chunk_leaf (const void *ptr)
{
  return atomic_load_explicit (&mp_chunk_root[mp_root_index ((uintptr_t) ptr)],
                               memory_order_acquire);
}

/* Return the descriptor for PTR in its LEAF.  */

static inline struct mp_chunk *
mp_chunk_in_leaf (struct mp_chunk *leaf, const void *ptr)
{
  return leaf + ((uintptr_t) ptr >> MP_CHUNK_BITS) % MP_CHUNKS_PER_LEAF;
}

static inline struct mp_thread_heap *
mp_chunk_owner (struct mp_chunk *chunk)
{
  return atomic_load_explicit (&chunk->owner, memory_order_relaxed);
}

/* Return the chunk of PTR, which may be any address, or NULL if it is in no
   pool.  */

static inline struct mp_chunk *
mp_chunk_of (const void *ptr)
{
  struct mp_chunk *leaf = mp_chunk_leaf (ptr);
  return leaf && mp_chunk_owner (mp_chunk_in_leaf (leaf, ptr))
             ? mp_chunk_in_leaf (leaf, ptr)
             : NULL;
}

/* Take a block from the free list of CHUNK, which is current and has one.  */

static inline void *
mp_pop_block (struct mp_chunk *chunk)
{
  void **block = chunk->free_list;
  chunk->free_list = *block;
  atomic_store_explicit (
      &chunk->used,
      atomic_load_explicit (&chunk->used, memory_order_relaxed) + 1,
      memory_order_relaxed);
  return block;
}

/* Free BLOCK of CHUNK, as its owner.  Return whether that leaves the chunk
   below its watermark.  Another thread may then release it at any time.  */

static inline bool
mp_push_block (struct mp_chunk *chunk, void *block)
{
  *(void **) block = chunk->free_list;
  chunk->free_list = block;
  uint32_t used
      = atomic_load_explicit (&chunk->used, memory_order_relaxed) - 1;
  atomic_store_explicit (&chunk->used, used, memory_order_release);
  return used < (uint32_t) atomic_load_explicit (&chunk->remote,
                                                 memory_order_relaxed);
}

/* Likewise, as any other thread.  */
extern bool mp_push_remote_block (struct mp_chunk *chunk, void *block);

/* Divide the empty CHUNK into blocks of BLOCK_SIZE for POOL.  If STAGGER, the
   first block to be allocated is not at the start.  */
extern void mp_format_chunk (struct mp_chunk *chunk, unsigned pool,
                             size_t block_size, bool stagger);

/* Put blocks on the empty free list of CHUNK, which is current.  Return
   whether there were any.  */
extern bool mp_refill_free_list (struct mp_chunk *chunk);

/* The owner may call the next two for a current chunk.  Any other chunk needs
   its owner's lock.  */

/* Give CHUNK a new WATERMARK.  */
extern void mp_set_watermark (struct mp_chunk *chunk, unsigned watermark);

/* Return the number of live blocks in CHUNK, or more if some are being
   freed.  */
extern unsigned mp_live_blocks (struct mp_chunk *chunk);

#pragma GCC visibility pop

#endif

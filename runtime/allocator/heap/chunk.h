/* SPDX-License-Identifier: MIT */
/* chunk.h -- a span of blocks of one bin.

   A block has no header, and there are no free lists.  Each block has a byte
   elsewhere that says whether it is free.  So any thread frees a block by one
   store, a second free is always noticed, and a free page needs no contents.

   Blocks are handed out by group, which is up to 64 neighbours.  Only the
   thread that has reserved a group allocates from it.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_CHUNK_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_CHUNK_H
#include "runtime/allocator/heap/span.h"
#include "runtime/common/support/macros.h"
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#pragma GCC visibility push(hidden)

enum mp_block_state
{
  MP_BLOCK_LIVE,
  MP_BLOCK_FREE,
  /* It is past the chunk's last block.  */
  MP_BLOCK_ABSENT
};

/* A group, and the blocks that are next to be allocated from it.  */
struct mp_cursor
{
  /* A bit for each of those blocks.  */
  uint64_t free;
  /* The group's first block, and its state.  */
  char *start;
  _Atomic uint8_t *states;
  uint32_t block_size;
  /* How many blocks the group has, or 0 if there is no group.  */
  uint16_t count;
  /* How often the thread has allocated in this bin without a group.  */
  uint16_t misses;
};

/* What a scan finds in the groups that are not reserved.  */
struct mp_occupancy
{
  unsigned free, live;
  /* How many of them have both kinds of block.  */
  unsigned mixed_groups;
};

/* Return the low bit of each of the 16 aligned BYTES.  */
static inline uint64_t
mp_low_bits (const _Atomic uint8_t *bytes)
{
#ifdef __SSE2__
  return (unsigned) _mm_movemask_epi8 (
      _mm_slli_epi64 (*(const volatile __m128i *) bytes, 7));
#else
  const volatile uint64_t *words = (const volatile uint64_t *) bytes;
  const uint64_t low = 0x0101010101010101U, gather = 0x0102040810204080U;
  return (words[0] & low) * gather >> 56
         | (words[1] & low) * gather >> 56 << 8;
#endif
}

/* Return a bit for each free block among the COUNT whose states are at
   STATES.  */
static inline uint64_t
mp_free_blocks (_Atomic uint8_t *states, unsigned count)
{
  uint64_t free = 0;
#ifdef __SANITIZE_THREAD__
  /* ThreadSanitizer pairs a release only with an acquire of the same
     address.  */
  for (unsigned i = 0; i < count; i++)
    free |= (uint64_t) (atomic_load_explicit (&states[i], memory_order_acquire)
                        == MP_BLOCK_FREE)
            << i;
#else
  /* A group of fewer than 16 blocks lies within one vector.  */
  unsigned skipped = (uintptr_t) states % 16;
  states -= skipped;
  for (unsigned i = 0; i < count; i += 16)
    free |= mp_low_bits (states + i) << i;
  atomic_thread_fence (memory_order_acquire);
  free = free >> skipped & UINT64_MAX >> (64 - count);
#endif
  return free;
}

/* Allocate a block of CURSOR, which has one.  */
static inline void *
mp_pop_block (struct mp_cursor *cursor, uint64_t free)
{
  size_t index = mp_lowest_bit (free);
  char *block = cursor->start + index * cursor->block_size;
  _Atomic uint8_t *state = cursor->states + index;
  /* Blocks mostly go out in order.  Stores complete in order too, so without
     this each miss at the caller's first one would hold up ours.  */
  __builtin_prefetch (block + 2 * (size_t) cursor->block_size, 1);
  cursor->free = free & (free - 1);
  atomic_store_explicit (state, MP_BLOCK_LIVE, memory_order_relaxed);
  return block;
}

/* Return whether a live block of a chunk starts at PTR in SPAN.  If so, set
 *STATE to its state.  */
static inline bool
mp_is_live_block (const struct mp_span *span, const void *ptr,
                  _Atomic uint8_t **state)
{
  /* The high half of the product is the quotient.  The low half is less than
     the reciprocal only if there is no remainder.  */
  uint64_t product
      = (uint64_t) ((const char *) ptr - span->start) * span->reciprocal;
  if (MP_UNLIKELY ((uint32_t) product >= span->reciprocal))
    return false;
  *state = span->block_states + (product >> 32);
  return MP_LIKELY (atomic_load_explicit (*state, memory_order_relaxed)
                    == MP_BLOCK_LIVE);
}

/* Free the block of CHUNK that has STATE.  Return whether the chunk is due for
   a scan.  By then another thread may have freed the chunk.  */
static inline bool
mp_push_block (struct mp_span *chunk, _Atomic uint8_t *state)
{
  atomic_store_explicit (state, MP_BLOCK_FREE, memory_order_release);
#if defined __x86_64__ && !defined __SANITIZE_THREAD__
  /* GCC would not combine the load, the subtraction and the store.  */
  bool due;
  __asm__ volatile("subl $1, %0" : "+m"(chunk->countdown), "=@ccle"(due));
  return due;
#else
  int32_t countdown
      = atomic_load_explicit (&chunk->countdown, memory_order_relaxed) - 1;
  atomic_store_explicit (&chunk->countdown, countdown, memory_order_relaxed);
  return countdown <= 0;
#endif
}

/* The remaining functions need the lock of the chunk's arena.  */

/* Return the size of a chunk for blocks of BLOCK_SIZE, and of their states. */
extern size_t mp_chunk_bytes (size_t block_size);
extern size_t mp_block_states_bytes (size_t block_size);

/* Divide the new CHUNK into free blocks for BIN.  Their states go to STATES,
   or if that is NULL to the chunk's end.  */
extern void mp_format_chunk (struct mp_span *chunk, size_t bin, void *states);

/* Set CURSOR to the next group of CHUNK that has free blocks and is not
   reserved.  Return whether there is one.  */
extern bool mp_find_group (struct mp_span *chunk, struct mp_cursor *cursor);

/* Reserve the group of CHUNK that was just found, and give it up again.  */
extern void mp_reserve_group (struct mp_span *chunk,
                              const struct mp_cursor *cursor);
extern void mp_unreserve_group (struct mp_span *chunk,
                                const struct mp_cursor *cursor);

/* Allocate one block from the group of CHUNK that was just found.  */
extern void *mp_take_block (struct mp_span *chunk, struct mp_cursor *cursor);

/* Count the blocks of CHUNK, and tell the page heap which pages are no longer
   used.  */
extern struct mp_occupancy mp_scan_chunk (struct mp_span *chunk);

/* Return the number of live blocks in all groups of CHUNK.  */
extern size_t mp_live_blocks (const struct mp_span *chunk);

#pragma GCC visibility pop
#endif

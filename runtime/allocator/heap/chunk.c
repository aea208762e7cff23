/* SPDX-License-Identifier: MIT */
/* chunk.c -- the groups and the pages of one chunk.  */
#include "runtime/allocator/heap/chunk.h"
#include "runtime/allocator/heap/bins.h"
#include "runtime/allocator/heap/page-heap.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"
#include <string.h>

enum
{
  CHUNK_BYTES = 64 << 10,
  MIN_BLOCKS = 4,
  /* A group is all that a thread holds of a bin.  It has at most this many
     bytes, unless it would take a lock for too few blocks.  */
  GROUP_BYTES = 8 << 10,
  MIN_GROUP_BLOCKS = 8,
  MAX_GROUP_BITS = 6,
  CACHE_LINE_BYTES = 64
};
_Static_assert(MIN_BLOCKS *MP_MAX_CLASS_BYTES >> MP_MAP_UNIT_BITS <= 32,
               "a chunk's pages fit 32 bits");
_Static_assert((uint64_t) MIN_BLOCKS *MP_MAX_CLASS_BYTES *MP_MAX_CLASS_BYTES
                   <= (uint64_t) 1 << 32,
               "the reciprocal is exact enough");
_Static_assert(CHUNK_BYTES / 16 >> MAX_GROUP_BITS <= 64,
               "a chunk's groups fit 64 bits");

size_t
mp_chunk_bytes (size_t block_size)
{
  size_t count = CHUNK_BYTES / (uint32_t) block_size;
  return mp_round_up ((count > MIN_BLOCKS ? count : MIN_BLOCKS) * block_size,
                      mp_page_size ());
}

size_t
mp_block_states_bytes (size_t block_size)
{
  /* A pointer into the unused end of a chunk has a state too.  */
  return mp_round_up ((uint32_t) (mp_chunk_bytes (block_size) + block_size - 1)
                          / (uint32_t) block_size,
                      CACHE_LINE_BYTES);
}

/* Return the pages of CHUNK that have the bytes from the offset START to
   END.  */
static inline uint32_t
pages_between (size_t start, size_t end)
{
  unsigned bits = __builtin_ctzll (mp_page_size ());
  return ((uint64_t) 2 << ((end - 1) >> bits))
         - ((uint64_t) 1 << (start >> bits));
}

static inline unsigned
group_count (const struct mp_span *chunk)
{
  return ((chunk->capacity - 1U) >> chunk->group_bits) + 1;
}

static inline uint64_t
all_groups (const struct mp_span *chunk)
{
  return UINT64_MAX >> (64 - group_count (chunk));
}

static inline unsigned
blocks_in_group (const struct mp_span *chunk, unsigned group)
{
  unsigned left = chunk->capacity - (group << chunk->group_bits);
  return left >> chunk->group_bits ? 1U << chunk->group_bits : left;
}

/* Return the pages of CHUNK that hold its own block states.  */
static uint32_t
metadata_pages (const struct mp_span *chunk)
{
  size_t offset = (char *) chunk->block_states - chunk->start;
  return offset < chunk->size ? pages_between (offset, chunk->size) : 0;
}

void
mp_format_chunk (struct mp_span *chunk, size_t bin, void *states)
{
  uint32_t size = mp_class_bytes (mp_class_of_bin (bin));
  size_t states_bytes = mp_block_states_bytes (size);
  uint32_t room = states ? chunk->size : chunk->size - states_bytes;
  uint32_t group_blocks
      = size * MIN_GROUP_BLOCKS <= GROUP_BYTES   ? GROUP_BYTES / size
        : size * MIN_GROUP_BLOCKS <= CHUNK_BYTES ? MIN_GROUP_BLOCKS
                                                 : CHUNK_BYTES / size;
  unsigned group_bits = 31 - __builtin_clz (group_blocks);
  chunk->block_states = states ? states : chunk->start + room;
  chunk->reciprocal = UINT32_MAX / size + 1;
  chunk->block_size = size;
  chunk->bin = bin;
  chunk->capacity = room / size;
  chunk->group_bits
      = group_bits < MAX_GROUP_BITS ? group_bits : MAX_GROUP_BITS;
  chunk->last_live = 0;
  chunk->next_group = 0;
  chunk->reserved_groups = 0;
  chunk->empty_groups = all_groups (chunk);
  mp_use_pages (chunk, metadata_pages (chunk));
  memset ((void *) chunk->block_states, MP_BLOCK_FREE, chunk->capacity);
  memset ((void *) (chunk->block_states + chunk->capacity), MP_BLOCK_ABSENT,
          states_bytes - chunk->capacity);
}

bool
mp_find_group (struct mp_span *chunk, struct mp_cursor *cursor)
{
  MP_ASSERT (chunk->state == MP_SPAN_CHUNK);
  for (unsigned group = chunk->next_group; group < group_count (chunk);
       group++)
    {
      if (chunk->reserved_groups >> group & 1)
        continue;
      size_t first = (size_t) group << chunk->group_bits;
      unsigned count = blocks_in_group (chunk, group);
      uint64_t free
          = chunk->empty_groups >> group & 1
                ? UINT64_MAX >> (64 - count)
                : mp_free_blocks (chunk->block_states + first, count);
      MP_ASSERT (
          !(free & ~mp_free_blocks (chunk->block_states + first, count)));
      if (!free)
        continue;
      *cursor = (struct mp_cursor){ .free = free,
                                    .start
                                    = chunk->start + first * chunk->block_size,
                                    .states = chunk->block_states + first,
                                    .block_size = chunk->block_size,
                                    .count = count,
                                    .misses = cursor->misses };
      chunk->next_group = group;
      chunk->empty_groups &= ~((uint64_t) 1 << group);
      return true;
    }
  return false;
}

/* Note that the SIZE bytes at START in CHUNK are about to be used.  */
static inline void
use_bytes (struct mp_span *chunk, const char *start, size_t size)
{
  uint32_t pages
      = pages_between (start - chunk->start, start - chunk->start + size);
  if (pages & (chunk->clean_pages | chunk->dirty_pages))
    mp_use_pages (chunk, pages);
}

void
mp_reserve_group (struct mp_span *chunk, const struct mp_cursor *cursor)
{
  chunk->reserved_groups |= (uint64_t) 1 << chunk->next_group++;
  use_bytes (chunk, cursor->start,
             (size_t) cursor->count * cursor->block_size);
}

void
mp_unreserve_group (struct mp_span *chunk, const struct mp_cursor *cursor)
{
  uint64_t group = (uint64_t) 1 << ((cursor->states - chunk->block_states)
                                    >> chunk->group_bits);
  MP_ASSERT (chunk->state == MP_SPAN_CHUNK && chunk->reserved_groups & group);
  chunk->reserved_groups &= ~group;
}

void *
mp_take_block (struct mp_span *chunk, struct mp_cursor *cursor)
{
  char *block = mp_pop_block (cursor, cursor->free);
  use_bytes (chunk, block, chunk->block_size);
  return block;
}

/* Return the pages of CHUNK that have the BLOCKS, which are counted from the
   one with the index FIRST.  */
static uint32_t
pages_of_blocks (const struct mp_span *chunk, size_t first, uint64_t blocks)
{
  uint32_t pages = 0;
  while (blocks)
    {
      size_t start = (first + __builtin_ctzll (blocks)) * chunk->block_size;
      size_t end = start + chunk->block_size;
      pages |= pages_between (start, end);
      /* Pass over the blocks that end in the same page.  */
      size_t next
          = (mp_round_up (end, mp_page_size ()) * chunk->reciprocal >> 32)
            - first;
      blocks = next < 64 ? blocks >> next << next : 0;
    }
  return pages;
}

struct mp_occupancy
mp_scan_chunk (struct mp_span *chunk)
{
  struct mp_occupancy found = { .free = chunk->capacity };
  uint32_t used_pages = metadata_pages (chunk);
  /* The groups that are mostly taken.  Such a group seldom has a free
     page.  */
  uint64_t dense = 0;
  for (uint64_t groups = all_groups (chunk) & ~chunk->empty_groups; groups;
       groups &= groups - 1)
    {
      uint64_t bit = groups & -groups;
      unsigned group = mp_lowest_bit (groups);
      size_t first = (size_t) group << chunk->group_bits;
      unsigned count = blocks_in_group (chunk, group);
      MP_ASSERT (count);
      uint64_t free
          = chunk->reserved_groups & bit
                ? 0
                : mp_free_blocks (chunk->block_states + first, count);
      unsigned taken = free ? count - mp_count_bits (free) : count;
      found.free -= taken;
      found.live += chunk->reserved_groups & bit ? 0 : taken;
      found.mixed_groups += free && taken;
      if (!taken)
        chunk->empty_groups |= bit;
      else if (4 * taken > 3 * count)
        dense |= bit;
      else
        used_pages |= pages_of_blocks (chunk, first,
                                       UINT64_MAX >> (64 - count) & ~free);
    }
  size_t group_bytes = chunk->block_size << chunk->group_bits;
  for (uint64_t next; dense; dense &= next)
    {
      /* The addition carries through one run of groups.  */
      next = dense + (dense & -dense);
      size_t end = next ? mp_lowest_bit (next) * group_bytes : chunk->size;
      used_pages |= pages_between (mp_lowest_bit (dense) * group_bytes,
                                   end < chunk->size ? end : chunk->size);
    }
  mp_disuse_pages (chunk, ~used_pages);
  return found;
}

size_t
mp_live_blocks (const struct mp_span *chunk)
{
  size_t live = chunk->capacity;
  for (size_t first = 0; first < chunk->capacity; first += 64)
    live -= mp_count_bits (mp_free_blocks (chunk->block_states + first, 64));
  return live;
}

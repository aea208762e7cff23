/* SPDX-License-Identifier: GPL-3.0-or-later */
/* map.h -- a map from 64-bit keys to indices.
   libiberty's hashtab holds a pointer for each entry, which costs too much
   for the millions of small entries of a large profile.  */
#ifndef MEMPROF_PROFILE_SUPPORT_MAP_H
#define MEMPROF_PROFILE_SUPPORT_MAP_H

#include "profile/support/vec.h"

__BEGIN_DECLS

/* A hash table with open addressing.  All zeros is the empty map.  */
struct mp_map
{
  /* The slots.  */
  struct mp_map_entry *entries;
  /* The number of slots, a power of two, and how many are in use.  */
  size_t capacity, count;
};

/* Return the index that MAP holds for KEY, or MP_NONE.  */
extern uint32_t mp_map_find (const struct mp_map *map, uint64_t key);

/* Return the index that MAP holds for KEY.  If it has none, store NEXT_INDEX
   and return that.  */
extern uint32_t mp_map_intern (struct mp_map *map, uint64_t key,
                               uint32_t next_index);

/* Empty MAP and free its memory.  */
extern void mp_map_release (struct mp_map *map);

/* Return the key for the pair of HIGH and LOW.  */

static inline uint64_t
mp_pair (uint32_t high, uint32_t low)
{
  return (uint64_t) high << 32 | low;
}

/* Return a well-mixed hash of HASH followed by VALUE.  */

static inline uint64_t
mp_mix (uint64_t hash, uint64_t value)
{
  uint64_t x = (hash + 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U;
  x = ((x ^ x >> 32) + value) * 0xd6e8feb86659fd93U;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93U;
  return x ^ x >> 32;
}

__END_DECLS

#endif

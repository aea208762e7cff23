/* SPDX-License-Identifier: GPL-3.0-or-later */
/* map.c -- a map from 64-bit keys to indices, with linear probing.  */
#include "profile/support/map.h"
#include <assert.h>

struct __attribute__ ((packed)) mp_map_entry
{
  uint64_t key;
  /* The index plus one, so that zeroed memory is an empty entry.  */
  uint32_t index_plus_one;
};

/* Return the entry of MAP that holds KEY, or the empty one that would.  */

static struct mp_map_entry *
probe (const struct mp_map *map, uint64_t key)
{
  size_t mask = map->capacity - 1;
  size_t slot = mp_mix (0, key) & mask;
  while (map->entries[slot].index_plus_one && map->entries[slot].key != key)
    slot = (slot + 1) & mask;
  return &map->entries[slot];
}

/* Double the capacity of MAP.  */

static void
grow (struct mp_map *map)
{
  struct mp_map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = XCNEWVEC (struct mp_map_entry, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].index_plus_one)
      *probe (map, old.entries[i].key) = old.entries[i];
  /* Otherwise probe would not visit every slot, or might not end.  */
  assert (!(map->capacity & (map->capacity - 1)));
  assert (map->count < map->capacity);
  free (old.entries);
}

uint32_t
mp_map_find (const struct mp_map *map, uint64_t key)
{
  return map->count ? probe (map, key)->index_plus_one - 1 : MP_NONE;
}

uint32_t
mp_map_intern (struct mp_map *map, uint64_t key, uint32_t next_index)
{
  if (3 * (map->count + 1) > 2 * map->capacity)
    grow (map);
  struct mp_map_entry *entry = probe (map, key);
  if (!entry->index_plus_one)
    {
      *entry = (struct mp_map_entry){ key, next_index + 1 };
      map->count++;
    }
  return entry->index_plus_one - 1;
}

void
mp_map_release (struct mp_map *map)
{
  free (map->entries);
  *map = (struct mp_map){ 0 };
}

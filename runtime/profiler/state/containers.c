/* SPDX-License-Identifier: MIT */
/* containers.c -- arrays and maps on memory from mmap.  */
#include "runtime/profiler/state/containers.h"
#include "runtime/common/support/mmap.h"

enum
{
  FIRST_CAPACITY = 4096
};

_Atomic size_t mp_map_bytes;

/* Copy the SIZE bytes at FROM to TO.  This avoids memcpy, whose accesses the
   profiler counts.  */

static void
copy (volatile char *to, const char *from, size_t size)
{
  typedef uint32_t __attribute__ ((may_alias, aligned (1))) word;
  size_t i = 0;
  for (; i + sizeof (word) <= size; i += sizeof (word))
    *(volatile word *) (to + i) = *(const word *) (from + i);
  for (; i < size; i++)
    to[i] = from[i];
}

/* Another thread may fork after any store here, so the stores are ordered to
   keep ARRAY consistent throughout.  */

bool
mp_array_append (struct mp_array *array, const void *item, size_t size)
{
  volatile struct mp_array *shared = array;
  struct mp_array old = *array;
  if (size > old.capacity - old.length)
    {
      size_t capacity = 2 * (old.capacity + size) + FIRST_CAPACITY;
      char *data = mp_alloc_pages (capacity);
      if (!data)
        return false;
      copy (data, old.data, old.length);
      shared->data = data;
      shared->capacity = capacity;
      mp_free_pages (old.data, old.capacity);
    }
  copy (shared->data + old.length, item, size);
  shared->length = old.length + size;
  return true;
}

/* Return the slot of MAP that holds KEY, or the empty one that would.  */

static struct mp_slot *
probe (const struct mp_map *map, uint64_t key)
{
  size_t slot
      = (key * 0x9e3779b97f4a7c15U) >> (__builtin_clzll (map->capacity) + 1);
  while (map->slots[slot].key && map->slots[slot].key != key)
    slot = (slot + 1) & (map->capacity - 1);
  return &map->slots[slot];
}

uint64_t *
mp_map_find (const struct mp_map *map, uint64_t key)
{
  struct mp_slot *slot = map->count ? probe (map, key) : NULL;
  return slot && slot->key ? &slot->value : NULL;
}

bool
mp_map_put (struct mp_map *map, uint64_t key, uint64_t value)
{
  if (4 * (map->count + 1) > 3 * map->capacity)
    {
      struct mp_map grown
          = { .capacity = map->capacity
                              ? 2 * map->capacity
                              : FIRST_CAPACITY / sizeof (struct mp_slot),
              .count = map->count };
      grown.slots = mp_alloc_pages (grown.capacity * sizeof *grown.slots);
      if (!grown.slots)
        return false;
      for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
          *probe (&grown, map->slots[i].key) = map->slots[i];
      mp_map_clear (map);
      mp_map_bytes += grown.capacity * sizeof *grown.slots;
      *map = grown;
    }
  struct mp_slot *slot = probe (map, key);
  map->count += !slot->key;
  *slot = (struct mp_slot){ key, value };
  return true;
}

void
mp_map_clear (struct mp_map *map)
{
  mp_map_bytes -= map->capacity * sizeof *map->slots;
  mp_free_pages (map->slots, map->capacity * sizeof *map->slots);
  *map = (struct mp_map){ 0 };
}

/* SPDX-License-Identifier: MIT */
/* containers.c -- arrays and maps on memory from mmap.  */
#include "runtime/profiler/profiler.h"

enum
{
  FIRST_CAPACITY = 4096
};

/* Copy the SIZE bytes at FROM to TO.  Not memcpy, which the profiler
   counts.  */

static void
copy (volatile char *to, const char *from, size_t size)
{
  for (size_t i = 0; i < size; i++)
    to[i] = from[i];
}

/* Another thread may fork after any store here, so their order keeps ARRAY
   whole throughout.  */

bool
mp_array_append (struct mp_array *array, const void *item, size_t size)
{
  volatile struct mp_array *shared = array;
  struct mp_array old = *array;
  if (size > old.capacity - old.length)
    {
      size_t capacity = 2 * (old.capacity + size) + FIRST_CAPACITY;
      char *data = mp_map_pages (capacity);
      if (!data)
        return false;
      copy (data, old.data, old.length);
      shared->data = data;
      shared->capacity = capacity;
      mp_unmap_pages (old.data, old.capacity);
    }
  copy (shared->data + old.length, item, size);
  shared->length = old.length + size;
  return true;
}

/* Return the slot of TABLE that holds KEY, or the empty one that would.  */

static struct mp_slot *
probe (const struct mp_table *table, uint64_t key)
{
  size_t slot
      = (key * 0x9e3779b97f4a7c15U) >> (__builtin_clzll (table->capacity) + 1);
  while (table->slots[slot].key && table->slots[slot].key != key)
    slot = (slot + 1) & (table->capacity - 1);
  return &table->slots[slot];
}

uint64_t *
mp_table_find (const struct mp_table *table, uint64_t key)
{
  struct mp_slot *slot = table->count ? probe (table, key) : NULL;
  return slot && slot->key ? &slot->value : NULL;
}

bool
mp_table_put (struct mp_table *table, uint64_t key, uint64_t value)
{
  if (4 * (table->count + 1) > 3 * table->capacity)
    {
      struct mp_table grown
          = { .capacity = table->capacity
                              ? 2 * table->capacity
                              : FIRST_CAPACITY / sizeof (struct mp_slot),
              .count = table->count };
      grown.slots = mp_map_pages (grown.capacity * sizeof *grown.slots);
      if (!grown.slots)
        return false;
      for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
          *probe (&grown, table->slots[i].key) = table->slots[i];
      mp_table_clear (table);
      *table = grown;
    }
  struct mp_slot *slot = probe (table, key);
  table->count += !slot->key;
  *slot = (struct mp_slot){ key, value };
  return true;
}

void
mp_table_clear (struct mp_table *table)
{
  mp_unmap_pages (table->slots, table->capacity * sizeof *table->slots);
  *table = (struct mp_table){ 0 };
}

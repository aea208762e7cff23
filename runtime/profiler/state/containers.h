/* SPDX-License-Identifier: MIT */
/* containers.h -- arrays and hash maps on memory from mmap.  They do no
   locking.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_CONTAINERS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* A growing array of bytes.  A zeroed one is empty.  */
struct mp_array
{
  /* The bytes, which move when the array grows.  */
  char *data;
  /* How many are in use, and how many are mapped.  */
  size_t length, capacity;
};

/* Append the SIZE bytes at ITEM to ARRAY.  Return false if memory is out.  */
extern bool mp_array_append (struct mp_array *array, const void *item,
                             size_t size);

/* A hash map from nonzero keys to values.  A zeroed one is empty.  */
struct mp_map
{
  /* The slots, for linear probing.  A free one has the key 0.  */
  struct mp_slot
  {
    uint64_t key, value;
  } * slots;
  /* The number of slots, which is a power of two, and of those in use.  */
  size_t capacity, count;
};

/* Return where MAP holds the value of KEY, or NULL.  */
extern uint64_t *mp_map_find (const struct mp_map *map, uint64_t key);

/* Set KEY to VALUE in MAP.  Return false if memory is out.  */
extern bool mp_map_put (struct mp_map *map, uint64_t key, uint64_t value);

/* Empty MAP.  */
extern void mp_map_clear (struct mp_map *map);

/* The bytes that all maps take.  */
extern _Atomic size_t mp_map_bytes;

#pragma GCC visibility pop

#endif

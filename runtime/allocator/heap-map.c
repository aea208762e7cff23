/* SPDX-License-Identifier: MIT */
/* heap-map.c -- change and scan the map of the cold mappings.  */
#include "runtime/allocator/heap-map.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"

/* The addresses that an entry and a leaf cover.  */
#define UNIT_SPAN ((uintptr_t) 1 << MP_MAP_UNIT_BITS)
#define LEAF_SPAN (UNIT_SPAN << MP_MAP_LEAF_BITS)

_Atomic uint8_t *_Atomic mp_map_root[1 << MP_MAP_ROOT_BITS];

/* Make the leaf for ADDRESS, unless it exists.  Return whether it does now. */

static bool
make_leaf (uintptr_t address)
{
  if (*mp_root_slot (address))
    return true;
  size_t size = (size_t) 1 << MP_MAP_LEAF_BITS;
  void *leaf = mp_alloc_pages (size);
  _Atomic uint8_t *none = NULL;
  if (leaf
      && !atomic_compare_exchange_strong (mp_root_slot (address), &none, leaf))
    mp_free_pages (leaf, size);
  return leaf;
}

bool
mp_set_use (void *start, size_t size, enum mp_use use)
{
  uintptr_t end = (uintptr_t) start + size;
  for (uintptr_t at = (uintptr_t) start & -LEAF_SPAN; at < end;
       at += LEAF_SPAN)
    if (!make_leaf (at))
      return false;
  for (size_t offset = 0; offset < size; offset += UNIT_SPAN)
    atomic_store_explicit (mp_leaf_slot ((char *) start + offset), use,
                           memory_order_relaxed);
  return true;
}

size_t
mp_visit_cold_mappings (size_t (*visit) (void *start, size_t size))
{
  size_t sum = 0;
  uintptr_t end = MP_COUNT_OF (mp_map_root) * LEAF_SPAN;
  for (uintptr_t at = 0; at < end;)
    {
      uintptr_t start = at;
      while (at < end && mp_use_of ((void *) at) != MP_OTHER_USE)
        at += UNIT_SPAN;
      if (at != start)
        sum += visit ((void *) start, at - start);
      else
        at = mp_leaf_slot ((void *) at) ? at + UNIT_SPAN
                                        : (at & -LEAF_SPAN) + LEAF_SPAN;
    }
  return sum;
}

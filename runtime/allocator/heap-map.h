/* SPDX-License-Identifier: MIT */
/* heap-map.h -- which of jemalloc's heaps an address is in.

   The map from addresses is a radix tree of two levels.  A heap enters each
   mapping that it makes, at whatever address the kernel chose, so nothing is
   reserved in advance.  All other addresses belong to the default heap, or to
   a pool; pools/chunk.h has the map of those.  A
   look-up takes two loads and no lock.  Leaves are made on demand and never
   freed.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_MAP_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_MAP_H

#include "profile/format/raw.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum
{
  /* An entry describes 2 to this power bytes.  That divides every page size of
     Linux, so one map suits them all.  */
  MP_MAP_UNIT_BITS = 12,
  /* With these, the map covers the 48 bits of address that mmap returns.  */
  MP_MAP_LEAF_BITS = 19,
  MP_MAP_ROOT_BITS = 17,
  /* A leaf covers 2 to this power bytes.  */
  MP_MAP_SPAN_BITS = MP_MAP_UNIT_BITS + MP_MAP_LEAF_BITS
};

/* What the map says of an address.  */
struct mp_map_entry
{
  /* An enum mp_heap.  */
  _Alignas(2) uint8_t heap;
  /* The size class of the allocations that start there, as their heap numbers
     them, or 0.  */
  uint8_t bin;
};

_Static_assert(MP_DEFAULT_HEAP == 0 && MP_HEAPS <= UINT8_MAX + 1,
               "a new leaf means the default heap, and each heap fits a byte");

extern _Atomic struct mp_map_entry *_Atomic mp_map_root[1 << MP_MAP_ROOT_BITS];

/* Return the index in the root for ADDRESS.  */

static inline size_t
mp_root_index (uintptr_t address)
{
  return (address >> MP_MAP_SPAN_BITS) % (1 << MP_MAP_ROOT_BITS);
}

/* Return where the root points to the leaf for ADDRESS.  */

static inline _Atomic struct mp_map_entry *_Atomic *
mp_root_slot (uintptr_t address)
{
  return &mp_map_root[mp_root_index (address)];
}

/* Return where the entry for PTR is, or NULL if it has no leaf.  */

static inline _Atomic struct mp_map_entry *
mp_leaf_slot (const void *ptr)
{
  _Atomic struct mp_map_entry *leaf = atomic_load_explicit (
      mp_root_slot ((uintptr_t) ptr), memory_order_acquire);
  size_t index
      = ((uintptr_t) ptr >> MP_MAP_UNIT_BITS) % (1 << MP_MAP_LEAF_BITS);
  return leaf ? leaf + index : NULL;
}

/* Return the entry for PTR, which may be any address.  */

static inline struct mp_map_entry
mp_look_up (const void *ptr)
{
  _Atomic struct mp_map_entry *slot = mp_leaf_slot (ptr);
  return slot ? atomic_load_explicit (slot, memory_order_relaxed)
              : (struct mp_map_entry){ MP_DEFAULT_HEAP, 0 };
}

/* Return whether PTR, which may be any address, is in the cold heap.  */

static inline bool
mp_is_cold (const void *ptr)
{
  return mp_look_up (ptr).heap == MP_COLD_HEAP;
}

/* Record BIN for PTR, which is in HEAP.  That is not the default heap.  */

static inline void
mp_set_bin (const void *ptr, enum mp_heap heap, unsigned bin)
{
  atomic_store_explicit (mp_leaf_slot (ptr),
                         ((struct mp_map_entry){ heap, bin }),
                         memory_order_relaxed);
}

/* Enter the SIZE bytes of whole pages at START as part of HEAP.  Return false,
   with nothing entered, if there is no memory for the map.  A heap gives a
   mapping back to MP_DEFAULT_HEAP before it unmaps it, which cannot fail.  */
extern bool mp_set_heap (void *start, size_t size, enum mp_heap heap);

/* Call VISIT for each run of addresses in HEAP, which is not the default one.
   Another thread may unmap a run at any time.  */
extern void mp_visit_heap (enum mp_heap heap,
                           void (*visit) (void *start, size_t size));

#pragma GCC visibility pop

#endif

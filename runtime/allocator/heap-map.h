/* SPDX-License-Identifier: MIT */
/* heap-map.h -- which addresses are in the cold heap's mappings.

   The map from addresses is a radix tree of two levels.  Each mapping is
   entered at whatever address the kernel chose, so nothing is reserved in
   advance.  pools/chunk.h has the map of the chunks.  A look-up takes two
   loads and no lock.  Leaves are made on demand and never freed.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_MAP_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_MAP_H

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
enum mp_use
{
  /* This is what a new leaf has.  */
  MP_OTHER_USE,
  MP_COLD_ARENA,
  /* Segments are entered only if an option needs to find them.  */
  MP_COLD_SEGMENT
};

extern _Atomic uint8_t *_Atomic mp_map_root[1 << MP_MAP_ROOT_BITS];

/* Return the index in the root for ADDRESS.  */

static inline size_t
mp_root_index (uintptr_t address)
{
  return (address >> MP_MAP_SPAN_BITS) % (1 << MP_MAP_ROOT_BITS);
}

/* Return where the root points to the leaf for ADDRESS.  */

static inline _Atomic uint8_t *_Atomic *
mp_root_slot (uintptr_t address)
{
  return &mp_map_root[mp_root_index (address)];
}

/* Return where the entry for PTR is, or NULL if it has no leaf.  */

static inline _Atomic uint8_t *
mp_leaf_slot (const void *ptr)
{
  _Atomic uint8_t *leaf = atomic_load_explicit (mp_root_slot ((uintptr_t) ptr),
                                                memory_order_acquire);
  size_t index
      = ((uintptr_t) ptr >> MP_MAP_UNIT_BITS) % (1 << MP_MAP_LEAF_BITS);
  return leaf ? leaf + index : NULL;
}

/* Return the entry for PTR, which may be any address.  */

static inline enum mp_use
mp_use_of (const void *ptr)
{
  _Atomic uint8_t *slot = mp_leaf_slot (ptr);
  return slot ? atomic_load_explicit (slot, memory_order_relaxed)
              : MP_OTHER_USE;
}

/* Enter USE for the SIZE bytes of whole pages at START.  Return false, with
   nothing entered, if there is no memory for the map.  A mapping gets
   MP_OTHER_USE again before it is unmapped, which cannot fail.  */
extern bool mp_set_use (void *start, size_t size, enum mp_use use);

/* Call VISIT for each run of addresses that are entered, and return the sum of
   its results.  Another thread may unmap a run at any time.  */
extern size_t mp_visit_cold_mappings (size_t (*visit) (void *start,
                                                       size_t size));

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* span.c -- change the page map.  Its leaves are never freed.  */
#include "runtime/allocator/heap/span.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"

#define UNIT_BYTES ((size_t) 1 << MP_MAP_UNIT_BITS)
#define LEAF_BYTES (UNIT_BYTES << MP_MAP_LEAF_BITS)

struct mp_map_leaf *_Atomic mp_map_root[1 << MP_MAP_ROOT_BITS];

bool
mp_extend_map (const char *start, size_t size, struct mp_map_leaf **spare)
{
  for (const char *at = start - (uintptr_t) start % LEAF_BYTES;
       at < start + size; at += LEAF_BYTES)
    if (!*mp_root_entry (at))
      {
        struct mp_map_leaf *leaf
            = spare && *spare ? *spare : mp_alloc_pages (sizeof *leaf);
        struct mp_map_leaf *none = NULL;
        if (!leaf)
          return false;
        if (spare)
          *spare = NULL;
        if (!atomic_compare_exchange_strong (mp_root_entry (at), &none, leaf))
          mp_free_pages (leaf, sizeof *leaf);
      }
  return true;
}

static inline void
set_entry (const char *address, struct mp_span *value)
{
  atomic_store_explicit (mp_leaf_entry (*mp_root_entry (address), address),
                         value, memory_order_release);
}

void
mp_set_map (const struct mp_span *span, struct mp_span *value, bool all)
{
  size_t last = span->size - UNIT_BYTES;
  for (size_t offset = 0; offset < last; offset += all ? UNIT_BYTES : last)
    set_entry (span->start + offset, value);
  set_entry (span->start + last, value);
}

_Atomic bool *
mp_small_pages_flag (const char *address)
{
  struct mp_map_leaf *leaf = *mp_root_entry (address);
  return &leaf->small_pages[(uintptr_t) address / MP_HUGE_PAGE_BYTES
                            % MP_COUNT_OF (leaf->small_pages)];
}

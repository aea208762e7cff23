/* SPDX-License-Identifier: GPL-3.0-or-later */
/* heaps.c -- name the heaps, and say what each is for.  */
#include "tools/explain/heaps.h"
#include "profile/classify/pools.h"
struct heap_description
describe_heap (const struct row *row)
{
  struct mp_heap_name name = mp_heap_name (row->heap);
  if (row->type == MP_HOT)
    return (struct heap_description){ { "hot" },
                                      "pool",
                                      "The most heavily accessed data" };
  if (row->heap == MP_DEFAULT_HEAP)
    return (struct heap_description){ name, "default",
                                      "All that the profile does not place" };
  if (row->heap == MP_COLD_HEAP)
    return (struct heap_description){
      name, "cold", "Idle data, which cold_dir moves out of RAM"
    };
  if (row->heap == MP_MOSTLY_IDLE_HEAP)
    return (
        struct heap_description){ name, "idle",
                                  "Idle data among a few busy blocks; "
                                  "cold_dir moves its idle pages out of RAM" };
  return (struct heap_description){
    name, "pool",
    row->heap == MP_SHORT_LIVED_POOL
        ? "Small blocks that die young, and reuse a few chunks that stay in "
          "the cache"
    : row->heap == MP_LONG_LIVED_POOL
        ? "Small, longer-lived blocks of the groups that have no pool of "
          "their own"
        : "The small blocks of one busy group, packed together"
  };
}

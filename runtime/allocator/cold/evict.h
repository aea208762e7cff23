/* SPDX-License-Identifier: MIT */
/* evict.h -- find the idle pages of the cold files, and take them out of
   RAM.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_EVICT_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_EVICT_H

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum
{
  /* A period is advise_interval_ms.  */
  MP_TICKS_PER_PERIOD = 4
};

struct mp_eviction_totals
{
  /* The bytes that have left RAM, and those of them that have come back.  */
  uint64_t evicted, returned;
  /* Whether any page has been watched for long enough to leave, and whether
     any was idle but did not.  */
  bool watched, stuck;
};

/* Do the work of one tick.  Only one thread may call this.  */
extern void mp_evict_idle_pages (void);

/* Return the totals so far, and set them to zero.  */
extern struct mp_eviction_totals mp_eviction_totals (void);
extern void mp_clear_eviction_totals (void);

#pragma GCC visibility pop

#endif

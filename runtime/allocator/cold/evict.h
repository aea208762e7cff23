/* SPDX-License-Identifier: MIT */
/* evict.h -- find the idle pages of the cold files, and take them out of
   RAM.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_EVICT_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_EVICT_H

#include "profile/format/abi.h"
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum
{
  /* A period is advise_interval_ms.  */
  MP_TICKS_PER_PERIOD = 4,
  MP_MAX_POLL_MS = 50
};

struct mp_eviction_totals
{
  /* The bytes of the regions that each heap has in RAM, those that have left
     RAM, and those of them that have come back.  */
  uint64_t resident[MP_HEAPS], evicted, returned;
  /* Whether any page has been watched for long enough to leave, and whether
     any was idle but did not.  */
  bool watched, stuck;
  /* Whether the kernel does not tell which pages are mapped.  */
  bool blind;
};

/* Do the work of one tick.  Only one thread may call this.  */
extern void mp_evict_idle_pages (void);

/* That thread calls this at least every MP_MAX_POLL_MS.  */
extern void mp_poll_faults (void);

/* Return the totals so far, and set them to zero.  */
extern struct mp_eviction_totals mp_eviction_totals (void);
extern void mp_clear_eviction_totals (void);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pools.h -- what the pools are used for.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_POOLS_H
#define MEMPROF_PROFILE_CLASSIFY_POOLS_H

#include "profile/indexed/read.h"

enum
{
  /* This one is shared by the groups whose blocks mostly die young.  They
     reuse the same few chunks, which stay in the cache.  */
  MP_SHORT_LIVED_POOL = MP_FIRST_POOL,
  /* This one by the other groups with few live bytes.  */
  MP_LONG_LIVED_POOL,
  /* Each pool from here up to MP_MOSTLY_IDLE_HEAP belongs to one group, in
     descending order of their live bytes.  */
  MP_FIRST_OWN_POOL
};

/* Return whether HEAP is a pool for busy data.  */

static inline bool
mp_is_busy_pool (uint32_t heap)
{
  return heap >= MP_FIRST_POOL && heap < MP_MOSTLY_IDLE_HEAP;
}

/* Return whether the mean block of CONTEXT is small enough for a pool.  */

static inline bool
mp_fits_pool (const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  return counters[MP_COUNT]
         && counters[MP_BYTES] / counters[MP_COUNT] <= MP_MAX_POOLED_BYTES;
}

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pools.h -- give the busy groups of a groups rule their pools.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_POOLS_H
#define MEMPROF_PROFILE_CLASSIFY_POOLS_H

#include "profile/classify/groups.h"

/* What the pools are used for.  */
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

/* Split the groups that GROUPS leaves in the default heap, give pools to those
   that allocate many small blocks, and update the contexts of TRAINING.  */
extern void mp_add_pools (struct mp_training *training,
                          struct mp_groups *groups);

#endif

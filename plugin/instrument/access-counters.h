/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.h -- decide where a function counts its accesses to the
   heap.

   Each thread has a counter of accesses until its next sample.  Between two
   calls of a basic block, all accesses through one pointer share one statement
   that subtracts their number, and only when the counter runs out is the
   address looked at.  The counter lives in a register, and goes back to
   thread-local memory before a call or a return.  So no access writes to
   shared memory, or even computes a counter's address.  */
#ifndef MEMPROF_PLUGIN_INSTRUMENT_ACCESS_COUNTERS_H
#define MEMPROF_PLUGIN_INSTRUMENT_ACCESS_COUNTERS_H

#include "plugin/support/reachability.h"

__BEGIN_DECLS

/* Accesses through POINTER that count together, where the FIRST is made.
   Both are the caller's own names for them.  */
struct mp_access_group
{
  const void *pointer;
  uint32_t first, weight;
  /* The first of them that the profiler may trace as a load, or MP_NONE.  */
  uint32_t load;
};

/* All zeros is a function without accesses.  */
struct mp_access_groups
{
  MP_VEC (struct mp_access_group) groups;
  /* The groups from this one on can still be joined.  */
  size_t first_open;
};

/* Add to COUNTERS the ACCESS of BYTES through POINTER, which IS_LOAD or not.
   It counts once for each started 8 bytes.  Return the first access of its
   group.  */
extern uint32_t mp_add_access (struct mp_access_groups *counters,
                               uint32_t access, const void *pointer,
                               bool is_load, uint64_t bytes);

/* Let no later access join the groups of COUNTERS, since a call comes or
   the block ends.  */
static inline void
mp_close_groups (struct mp_access_groups *counters)
{
  counters->first_open = counters->groups.length;
}

struct mp_counting_block
{
  /* Whether it has a call, and an access after its last one.  */
  bool calls, ends_counting;
  /* Whether memory may be behind the register at its start.  */
  bool unsaved;
};

/* Find which of the BLOCK_COUNT BLOCKS are unsaved, given the ARC_COUNT ARCS
   of control between them.  */
extern void mp_find_unsaved (struct mp_counting_block *blocks,
                             size_t block_count, const struct mp_arc *arcs,
                             size_t arc_count);

__END_DECLS

#endif

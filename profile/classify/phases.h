/* SPDX-License-Identifier: GPL-3.0-or-later */
/* phases.h -- what a run's timeline says of its contexts.  */

#ifndef MEMPROF_PROFILE_CLASSIFY_PHASES_H
#define MEMPROF_PROFILE_CLASSIFY_PHASES_H

#include "profile/indexed/read.h"

/* The timeline of one raw profile.  Its indices are valid.  */
struct mp_timeline
{
  const struct mp_raw_interval *intervals;
  const struct mp_raw_point *points;
  uint32_t interval_count, point_count;
};

/* Set MP_PHASE_ACCESSES in the CONTEXTS of TIMELINE.  */
extern void mp_count_busy_phases (const struct mp_timeline *timeline,
                                  struct mp_context *contexts);

/* If the run of TIMELINE spent most of its time waiting, return an interval of
   that wait.  Otherwise return MP_NONE.  */
extern uint32_t mp_find_wait (const struct mp_timeline *timeline);

/* Return how the point INDEX of TIMELINE changes its context's live bytes.  */

static inline uint64_t
mp_change_at (const struct mp_timeline *timeline, uint32_t index)
{
  const struct mp_raw_point *point = &timeline->points[index];
  return point->live_bytes
         - (index && point[-1].context == point->context ? point[-1].live_bytes
                                                         : 0);
}

#endif

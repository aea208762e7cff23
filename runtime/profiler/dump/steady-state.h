/* SPDX-License-Identifier: MIT */
/* steady-state.h -- find the part of a run between loading and teardown.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_STEADY_STATE_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_STEADY_STATE_H

#include "runtime/profiler/state/clock.h"

#pragma GCC visibility push(hidden)

/* The phases of a run, in logical time since the profile began.  */
struct mp_steady_state
{
  /* When the live heap had nearly reached its size.  */
  uint64_t loaded;
  /* The start of the steady state, which is that of a slice, and its end,
     which is later.  */
  uint64_t start, end;
  /* The age from which an allocation is settled.  */
  uint64_t settling_time;
};

/* Return the steady state of a run that has lasted for LENGTH.  */
extern struct mp_steady_state mp_find_steady_state (struct mp_time length);

#pragma GCC visibility pop

#endif

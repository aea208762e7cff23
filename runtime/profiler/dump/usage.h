/* SPDX-License-Identifier: MIT */
/* usage.h -- sum up what was live and what was used in the steady state.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_USAGE_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_USAGE_H

#include "profile/format/raw.h"
#include "runtime/profiler/dump/steady-state.h"
#include "runtime/profiler/heap/shadow.h"

#pragma GCC visibility push(hidden)

/* The sums of a dump.  */
struct mp_steady_sums
{
  /* The steady state of the run.  */
  struct mp_steady_state steady;
  /* The sums for each context, which start as zeros.  */
  struct mp_context_sums
  {
    /* Size times the time for which allocations were live, and settled.  */
    mp_uint128 live, settled;
    /* What the samples show.  */
    struct mp_raw_usage sampled;
  } * contexts;
};

/* Add the live allocation with HEADER to USAGE.  */
extern void mp_add_live_usage (struct mp_steady_sums *usage,
                               const struct mp_header *header);

/* Add the freed allocations and the samples to USAGE.  The world must be
   stopped.  Return false if memory is out.  */
extern bool mp_add_past_usage (struct mp_steady_sums *usage);

/* Return the record of CONTEXT in USAGE.  */
extern struct mp_raw_usage mp_usage_record (const struct mp_steady_sums *usage,
                                            uint32_t context);

#pragma GCC visibility pop

#endif

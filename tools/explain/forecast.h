/* SPDX-License-Identifier: GPL-3.0-or-later */
/* forecast.h -- forecast what a program gains from a hinted build.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_FORECAST_H
#define MEMPROF_TOOLS_EXPLAIN_FORECAST_H

#include "tools/support/paragraphs.h"
#include "tools/support/profile-view.h"

/* The bytes are those of one run.  They are 0 if the profile lacks them.  */
struct forecast
{
  /* The live heap at its peak and in the steady state.  */
  uint64_t peak_live_bytes, steady_live_bytes;
  /* The memory of the process, in the heap or not.  */
  uint64_t process_bytes;
  /* The RAM that cold_dir frees in the steady state if the blocks in use are
     scattered at random, and the bounds of what it may free.  */
  uint64_t freed_bytes, least_freed_bytes, most_freed_bytes;
  /* The number of pools in use.  */
  uint32_t pools;
  /* Whether most of the process's memory is outside the profiled heap.  */
  bool mostly_unseen;
  /* Whether a hinted build is expected to save time or RAM.  */
  bool gains;
};

/* Return the forecast for VIEW.  */
extern struct forecast make_forecast (const struct profile_view *view);

/* Return whether FORECAST can only give a range for the RAM.  */
extern bool is_uncertain (const struct forecast *forecast);

/* Append to LIST the FORECAST for VIEW in words, and the next step.  */
extern void add_forecast (paragraphs *list, const struct profile_view *view,
                          const struct forecast *forecast);

#endif

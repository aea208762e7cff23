/* SPDX-License-Identifier: MIT */
/* options.h -- MEMPROF_OPTIONS.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_OPTIONS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_OPTIONS_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

/* The greatest value of max_depth.  */
#define MP_MAX_DEPTH 4096

struct mp_options
{
  /* The number of calls at which a context is truncated.  */
  uint64_t max_depth;
  /* The limit on the mean number of accesses between two samples.  */
  uint64_t sample_period;
  /* The signals that request a dump and a reset, or 0.  */
  uint64_t dump_signal, reset_signal;
  /* The time between periodic dumps, or 0 for none.  */
  uint64_t dump_interval_ms;
};

extern struct mp_options mp_options;

/* The file name template that the option "path" gives, or "".  */
extern char mp_path_template[];

/* Set both of them from the environment.  */
extern void mp_read_profiler_options (void);

#pragma GCC visibility pop

#endif

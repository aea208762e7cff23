/* SPDX-License-Identifier: MIT */
/* process.h -- which process the profile belongs to.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_PROCESS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#pragma GCC visibility push(hidden)

/* The process that has a profile to write, or 0 if the profiler is off.  A
 * child of vfork shares our memory but has another id, so it writes none.  */
extern pid_t mp_profiled_pid;

/* Whether this process was forked from the one that started the profiler.  */
extern bool mp_forked;

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* process.h -- which process the profile belongs to.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_PROCESS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_PROCESS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#pragma GCC visibility push(hidden)

/* The process that has a profile to write, or 0 if the profiler is off.  A
   child of vfork shares our memory but has another id, so it writes none.  */
extern pid_t mp_profiled_pid;

/* Whether this process was forked from the one that started the profiler.  */
extern bool mp_forked;

/* The program's name at its start.  A server may overwrite the original.  */
extern char mp_program_name[NAME_MAX + 1];

/* The children of this process, in memory that they share with it.  */
struct mp_forks
{
  /* Those that have not said that they write no profile.  */
  _Atomic uint64_t workers;
  /* The logical time of the last fork.  */
  _Atomic uint64_t logical;
};

/* NULL before the first fork.  */
extern struct mp_forks *mp_forks;

/* Call the first before a fork, and the second in the child.  */
extern void mp_count_fork (void);
extern void mp_become_child (void);

/* Tell the parent that this process has nothing to report.  */
extern void mp_report_no_work (void);

#pragma GCC visibility pop

#endif

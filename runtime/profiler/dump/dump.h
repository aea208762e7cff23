/* SPDX-License-Identifier: MIT */
/* dump.h -- put a raw profile together.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_DUMP_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_DUMP_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Stop the world and write the profile, if this process has one.  Return
   whether it was written.  This is safe in a signal handler.  */
extern bool mp_dump (void);

/* Likewise, start the profile afresh.  */
extern void mp_reset (void);

/* Write the profile, and return whether that succeeded.  The world must be
   stopped.  */
extern bool mp_write_dump (void);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* process-memory.h -- how much memory the program takes by itself.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_PROCESS_MEMORY_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_PROCESS_MEMORY_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Return an estimate of the most anonymous memory that the process would have
   had without the profiler, or 0 if the kernel does not tell.  The world must
   be stopped.  */
extern uint64_t mp_process_bytes (void);

#pragma GCC visibility pop

#endif

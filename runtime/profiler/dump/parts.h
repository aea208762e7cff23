/* SPDX-License-Identifier: MIT */
/* parts.h -- what a dump is put together from.  */

#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_PARTS_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_PARTS_H

#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/containers.h"
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Copy to TABLES those records of the raw tables that the units, the CONTEXTS,
   the TAGGED tables and the string *PROGRAM refer to, and renumber all
   references.  Return false if memory is out.  */
extern bool mp_compact_tables (struct mp_array *tables,
                               struct mp_array *contexts,
                               struct mp_array *tagged, uint32_t *program);

/* Add to the TAGGED tables the intervals of a run of LENGTH, and then the
   records for each context ID, whose own record has INDEX.  Add the variables
   to their TABLE.  These return false if memory is out.  */
extern bool mp_begin_timeline (struct mp_array *tagged, struct mp_time length);
extern bool mp_add_timeline (struct mp_array *tagged, uint32_t id,
                             uint32_t index);
extern bool mp_add_variables (struct mp_array *table);

/* Free what those have needed.  */
extern void mp_end_timeline (void);

/* The traced loads, each a struct mp_raw_load.  */
extern struct mp_array mp_raw_loads;

/* Move what has been traced into that table, while the modules are still
   there.  */
extern void mp_collect_loads (void);

/* Forget all that has been traced.  */
extern void mp_clear_loads (void);

/* Return an estimate of the most anonymous memory that the process would have
   had without the profiler, or 0 if the kernel does not tell.  The world must
   be stopped.  */
extern uint64_t mp_process_bytes (void);

#pragma GCC visibility pop

#endif

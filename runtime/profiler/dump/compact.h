/* SPDX-License-Identifier: MIT */
/* compact.h -- leave out of a dump the records that it does not need.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_COMPACT_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_COMPACT_H

#include "runtime/profiler/state/containers.h"
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Copy to TABLES those records of the raw tables that the units, the CONTEXTS
   and the string *PROGRAM refer to, and renumber all references.  Return false
   if memory is out.  */
extern bool mp_compact_tables (struct mp_array *tables,
                               struct mp_array *contexts, uint32_t *program);

#pragma GCC visibility pop

#endif

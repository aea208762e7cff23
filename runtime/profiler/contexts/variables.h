/* SPDX-License-Identifier: MIT */
/* variables.h -- the variables of the modules that were built with
   partition-static-data.  */

#ifndef MEMPROF_RUNTIME_PROFILER_CONTEXTS_VARIABLES_H
#define MEMPROF_RUNTIME_PROFILER_CONTEXTS_VARIABLES_H

#include "profile/format/abi.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/state/containers.h"
#include <stdatomic.h>

#pragma GCC visibility push(hidden)

extern MP_EXPORT uint64_t __memprof_mentions_v1[MP_MENTIONS_MASK + 1];

/* Whether a sample has reached a variable's address, shifted and masked.  */
#define MP_USED_SHIFT 2
#define MP_USED_MASK ((1 << 22) - 1)
extern _Atomic bool mp_used_addresses[MP_USED_MASK + 1];

/* Register a module's variables, from FIRST up to END.  */
extern MP_EXPORT void
__memprof_register_variables_v1 (const struct mp_table_variable *first,
                                 const struct mp_table_variable *end);

/* Bounds on the addresses of one module's variables.  Any further modules
   share the last.  */
extern struct mp_variable_range
{
  uintptr_t start, size;
} mp_variable_ranges[16];

/* Note an access at ADDRESS, which may be in a variable.  */

static inline void
mp_note_static_access (uintptr_t address)
{
  for (size_t i = 0;
       i < MP_COUNT_OF (mp_variable_ranges) && mp_variable_ranges[i].size; i++)
    if (address - mp_variable_ranges[i].start < mp_variable_ranges[i].size)
      atomic_store_explicit (
          &mp_used_addresses[address >> MP_USED_SHIFT & MP_USED_MASK], true,
          memory_order_relaxed);
}

/* A variable, whose NAME is in the raw tables.  */
struct mp_variable
{
  uintptr_t address, size;
  uint32_t name;
};

extern struct mp_array mp_variables;

#pragma GCC visibility pop

#endif

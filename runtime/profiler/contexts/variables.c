/* SPDX-License-Identifier: MIT */
/* variables.c -- the variables of the modules that were built with
   partition-static-data.  */

#include "runtime/profiler/contexts/variables.h"

#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/state/threads.h"

uint64_t __memprof_mentions_v1[MP_MENTIONS_MASK + 1];
_Atomic bool mp_used_addresses[MP_USED_MASK + 1];
struct mp_variable_range mp_variable_ranges[16];
struct mp_array mp_variables;

/* Widen RANGE so that it has VARIABLE.  */

static void
widen (struct mp_variable_range *range, const struct mp_variable *variable)
{
  uintptr_t start = variable->address;
  uintptr_t end = start + variable->size;
  if (range->size && range->start + range->size > end)
    end = range->start + range->size;
  if (range->size && range->start < start)
    start = range->start;
  *range = (struct mp_variable_range){ start, end - start };
}

void
__memprof_register_variables_v1 (const struct mp_table_variable *first,
                                 const struct mp_table_variable *end)
{
  /* The constructors of a module's units run one after another.  */
  static const struct mp_table_variable *last;
  struct mp_thread *self = first == last ? NULL : mp_enter ();
  if (!self)
    return;
  mp_lock_tables ();
  last = first;
  size_t index = 0;
  while (index < MP_COUNT_OF (mp_variable_ranges) - 1
         && mp_variable_ranges[index].size)
    index++;
  for (; first < end; first++)
    {
      struct mp_variable variable = { (uintptr_t) first->address, first->size,
                                      mp_intern_string (first->name) };
      mp_array_append (&mp_variables, &variable, sizeof variable);
      widen (&mp_variable_ranges[index], &variable);
    }
  mp_unlock_tables ();
  mp_leave (self);
}

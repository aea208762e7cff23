/* SPDX-License-Identifier: MIT */
/* raw-tables.h -- the tables of the raw profile, as they grow during the run.
   To use them, lock the tables or stop the world.  */
#ifndef MEMPROF_RUNTIME_PROFILER_CONTEXTS_RAW_TABLES_H
#define MEMPROF_RUNTIME_PROFILER_CONTEXTS_RAW_TABLES_H

#include "profile/format/raw.h"
#include "runtime/profiler/state/containers.h"
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* The tables of a raw profile, in the order of its header.  */
enum mp_raw_table
{
  MP_RAW_STRINGS,
  MP_RAW_UNITS,
  MP_RAW_FUNCTIONS,
  MP_RAW_FRAMES,
  MP_RAW_CALLS,
  MP_RAW_TABLES
};

extern struct mp_array mp_raw_tables[MP_RAW_TABLES];

/* Return the offset of STRING in the raw tables.  */
extern uint32_t mp_intern_string (const char *string);

/* Return the index in the raw tables of the frame that REFERENCE refers
   to.  */
extern uint32_t mp_intern_frames (const int32_t *reference);

/* Add the registered units to the raw tables.  Return the offset of the string
   PROGRAM there.  */
extern uint32_t mp_intern_units (const char *program);

/* Return whether a function in the raw tables is an operator new.  */
extern bool mp_saw_operator_new (void);

/* Clear the map from the modules' records to their copies, since a module was
   unloaded.  */
extern void mp_clear_intern_map (void);

/* Discard that map without freeing it, since a fork may have interrupted a
   change to it.  */
extern void mp_discard_intern_map (void);

#pragma GCC visibility pop

#endif

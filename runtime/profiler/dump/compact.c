/* SPDX-License-Identifier: MIT */
/* compact.c -- copy only those records of the raw tables that a dump's
   contexts refer to.  A forked child has all its parent's tables, though it
   may have allocated only once.  */
#include "runtime/profiler/dump/parts.h"
#include "profile/format/raw.h"
#include "runtime/common/support/mmap.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/state/containers.h"
#include <string.h>

/* Stands for the new index of a record that is yet to be copied.  */
#define WANTED UINT32_MAX

struct compaction
{
  /* The new tables.  */
  struct mp_array *tables;
  /* For each record of a table, or byte of the strings: 0 if it is not needed,
     WANTED, or its new index plus one.  */
  uint32_t *indices[MP_RAW_TABLES];
  /* Whether memory ran out.  */
  bool failed;
};

static const size_t record_bytes[MP_RAW_TABLES]
    = { [MP_RAW_STRINGS] = 1,
        [MP_RAW_UNITS] = sizeof (struct mp_raw_unit),
        [MP_RAW_FUNCTIONS] = sizeof (struct mp_raw_function),
        [MP_RAW_FRAMES] = sizeof (struct mp_raw_frame),
        [MP_RAW_CALLS] = sizeof (struct mp_raw_call) };

/* Return the number of records in the raw TABLE.  */

static size_t
count_of (enum mp_raw_table table)
{
  return mp_raw_tables[table].length / record_bytes[table];
}

/* Return the record at INDEX of the raw TABLE.  */

static const void *
record_at (enum mp_raw_table table, uint32_t index)
{
  return mp_raw_tables[table].data + index * record_bytes[table];
}

/* Append the SIZE bytes of RECORD to TABLE of STATE, as the copy of the one at
   INDEX.  */

static void
append (struct compaction *state, enum mp_raw_table table, uint32_t index,
        const void *record, size_t size)
{
  state->indices[table][index]
      = state->tables[table].length / record_bytes[table] + 1;
  state->failed |= !mp_array_append (&state->tables[table], record, size);
}

/* Return the new index in STATE of the record at INDEX of TABLE, which has
   been copied unless it is MP_RAW_NONE.  */

static uint32_t
renumber (const struct compaction *state, enum mp_raw_table table,
          uint32_t index)
{
  return index == MP_RAW_NONE ? index : state->indices[table][index] - 1;
}

/* Return the new index in STATE of the string, the function and the frame at
   INDEX, after copying it if need be.  */

static uint32_t
keep_string (struct compaction *state, uint32_t index)
{
  const char *string = record_at (MP_RAW_STRINGS, index);
  if (!state->indices[MP_RAW_STRINGS][index])
    append (state, MP_RAW_STRINGS, index, string, strlen (string) + 1);
  return renumber (state, MP_RAW_STRINGS, index);
}

static uint32_t
keep_function (struct compaction *state, uint32_t index)
{
  if (!state->indices[MP_RAW_FUNCTIONS][index])
    {
      struct mp_raw_function function = *(
          const struct mp_raw_function *) record_at (MP_RAW_FUNCTIONS, index);
      function.name = keep_string (state, function.name);
      function.file = keep_string (state, function.file);
      function.signature = keep_string (state, function.signature);
      append (state, MP_RAW_FUNCTIONS, index, &function, sizeof function);
    }
  return renumber (state, MP_RAW_FUNCTIONS, index);
}

static uint32_t
keep_frame (struct compaction *state, uint32_t index)
{
  if (index != MP_RAW_NONE && !state->indices[MP_RAW_FRAMES][index])
    {
      struct mp_raw_frame frame
          = *(const struct mp_raw_frame *) record_at (MP_RAW_FRAMES, index);
      frame.outer = keep_frame (state, frame.outer);
      frame.function = keep_function (state, frame.function);
      frame.file = keep_string (state, frame.file);
      append (state, MP_RAW_FRAMES, index, &frame, sizeof frame);
    }
  return renumber (state, MP_RAW_FRAMES, index);
}

/* Copy for STATE the calls that lead to the COUNT CONTEXTS.  A stack can be
   too deep for recursion here, but each caller has a lower index than its
   call.  */

static void
keep_calls (struct compaction *state, struct mp_raw_context *contexts,
            size_t count)
{
  const struct mp_raw_call *calls = record_at (MP_RAW_CALLS, 0);
  uint32_t *indices = state->indices[MP_RAW_CALLS];
  for (size_t i = 0; i < count; i++)
    for (uint32_t call = contexts[i].call;
         call != MP_RAW_NONE && !indices[call]; call = calls[call].caller)
      indices[call] = WANTED;
  for (uint32_t i = 0; i < count_of (MP_RAW_CALLS); i++)
    if (indices[i])
      {
        struct mp_raw_call call
            = { keep_frame (state, calls[i].frame),
                renumber (state, MP_RAW_CALLS, calls[i].caller),
                calls[i].flags };
        append (state, MP_RAW_CALLS, i, &call, sizeof call);
      }
  for (size_t i = 0; i < count; i++)
    contexts[i].call = renumber (state, MP_RAW_CALLS, contexts[i].call);
}

bool
mp_compact_tables (struct mp_array *tables, struct mp_array *contexts,
                   struct mp_array *tagged, uint32_t *program)
{
  size_t size = 0;
  for (int table = 0; table < MP_RAW_TABLES; table++)
    size += count_of (table) * sizeof (uint32_t);
  struct compaction state = { .tables = tables };
  uint32_t *indices = count_of (MP_RAW_STRINGS) ? mp_alloc_pages (size) : NULL;
  if (!indices)
    return false;
  state.indices[0] = indices;
  for (int table = 1; table < MP_RAW_TABLES; table++)
    state.indices[table] = state.indices[table - 1] + count_of (table - 1);

  *program = keep_string (&state, *program);
  for (uint32_t i = 0; i < count_of (MP_RAW_UNITS); i++)
    {
      struct mp_raw_unit unit
          = *(const struct mp_raw_unit *) record_at (MP_RAW_UNITS, i);
      unit.path = keep_string (&state, unit.path);
      append (&state, MP_RAW_UNITS, i, &unit, sizeof unit);
    }
  keep_calls (&state, (struct mp_raw_context *) contexts->data,
              contexts->length / sizeof (struct mp_raw_context));
  for (size_t offset = 0; offset < mp_raw_loads.length;
       offset += sizeof (struct mp_raw_load))
    {
      struct mp_raw_load load
          = *(const struct mp_raw_load *) (mp_raw_loads.data + offset);
      load.frame = keep_frame (&state, load.frame);
      load.source = keep_frame (&state, load.source);
      state.failed
          |= !mp_array_append (&tagged[MP_RAW_LOADS], &load, sizeof load);
    }
  struct mp_raw_variable *variables = (void *) tagged[MP_RAW_VARIABLES].data;
  for (size_t i = 0; i < tagged[MP_RAW_VARIABLES].length / sizeof *variables;
       i++)
    variables[i].name = keep_string (&state, variables[i].name);
  mp_free_pages (indices, size);
  return !state.failed;
}

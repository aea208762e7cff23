/* SPDX-License-Identifier: MIT */
/* raw-tables.c -- copy from the modules' tables into those of the raw profile.

   What a context needs is copied at once, so that a dump never reads a module,
   which may be unloaded by then.  */
#include "runtime/profiler/contexts/raw-tables.h"
#include "profile/format/raw.h"
#include "runtime/profiler/contexts/modules.h"
#include "runtime/profiler/state/containers.h"
#include <string.h>

struct mp_array mp_raw_tables[MP_RAW_TABLES];

/* Maps the address of a module's record to the index of its copy.  */
static struct mp_map interned;

/* The newest unit that the raw tables cover.  */
static const struct mp_loaded_unit *interned_units;

/* Append the SIZE bytes of RECORD to TABLE, as the copy of ORIGINAL.  Return
   its index, in units of STRIDE, or MP_RAW_NONE if memory is out.  */

static uint32_t
add_record (enum mp_raw_table table, const void *original, const void *record,
            size_t size, size_t stride)
{
  uint32_t index = mp_raw_tables[table].length / stride;
  if (!mp_array_append (&mp_raw_tables[table], record, size))
    return MP_RAW_NONE;
  mp_map_put (&interned, (uintptr_t) original, index);
  return index;
}

uint32_t
mp_intern_string (const char *string)
{
  const uint64_t *known = mp_map_find (&interned, (uintptr_t) string);
  if (known)
    return *known;
  uint32_t offset
      = add_record (MP_RAW_STRINGS, string, string, strlen (string) + 1, 1);
  return offset == MP_RAW_NONE ? 0 : offset;
}

/* Return the index in the raw tables of FUNCTION and of FRAME.  */

static uint32_t
intern_function (const struct mp_table_function *function)
{
  const uint64_t *known = mp_map_find (&interned, (uintptr_t) function);
  if (known)
    return *known;
  struct mp_raw_function raw = { .flags = function->flags };
  raw.name = mp_intern_string (mp_follow (&function->name));
  raw.file = mp_intern_string (mp_follow (&function->file));
  raw.signature = mp_intern_string (mp_follow (&function->signature));
  return add_record (MP_RAW_FUNCTIONS, function, &raw, sizeof raw, sizeof raw);
}

static uint32_t
intern_frame (const struct mp_table_frame *frame)
{
  if (!frame)
    return MP_RAW_NONE;
  const uint64_t *known = mp_map_find (&interned, (uintptr_t) frame);
  if (known)
    return *known;
  struct mp_raw_frame raw = { .line = frame->line,
                              .line_offset = frame->line_offset,
                              .column = frame->column };
  raw.outer = intern_frame (mp_follow (&frame->outer));
  raw.function = intern_function (mp_follow (&frame->function));
  raw.file = mp_intern_string (mp_follow (&frame->file));
  return raw.function == MP_RAW_NONE
             ? MP_RAW_NONE
             : add_record (MP_RAW_FRAMES, frame, &raw, sizeof raw, sizeof raw);
}

uint32_t
mp_intern_frames (const int32_t *reference)
{
  return intern_frame (mp_follow (reference));
}

uint32_t
mp_intern_units (const char *program)
{
  uint32_t name = mp_intern_string (program);
  const struct mp_loaded_unit *newest = mp_units;
  for (const struct mp_loaded_unit *unit = newest; unit != interned_units;
       unit = unit->next)
    {
      struct mp_raw_unit raw = { .path = mp_intern_string (unit->strings) };
      memcpy (raw.fingerprint, unit->fingerprint, sizeof raw.fingerprint);
      mp_array_append (&mp_raw_tables[MP_RAW_UNITS], &raw, sizeof raw);
    }
  interned_units = newest;
  return name;
}

bool
mp_saw_operator_new (void)
{
  const struct mp_array *table = &mp_raw_tables[MP_RAW_FUNCTIONS];
  const struct mp_raw_function *functions
      = (const struct mp_raw_function *) table->data;
  for (size_t i = 0; i < table->length / sizeof *functions; i++)
    if (!strncmp (mp_raw_tables[MP_RAW_STRINGS].data + functions[i].name,
                  "_Zn", 3))
      return true;
  return false;
}

void
mp_clear_intern_map (void)
{
  mp_map_clear (&interned);
}

void
mp_discard_intern_map (void)
{
  interned = (struct mp_map){ 0 };
  interned_units = NULL;
}

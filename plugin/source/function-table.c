/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-table.c -- keep one description for each function of the source. */
#include "plugin/source/function-table.h"
#include "profile/support/hash.h"
#include "plugin/source/symbol-names.h"

struct mp_source_function *
mp_known_function (const struct mp_function_table *table, uint32_t uid)
{
  uint32_t index = mp_map_find (&table->by_uid, uid);
  return index == MP_NONE ? NULL : table->all.at[index];
}

struct mp_source_function *
mp_add_function (struct mp_function_table *table, uint32_t uid,
                 const char *name, struct mp_location start)
{
  struct mp_source_function *function = XNEW (struct mp_source_function);
  *function
      = (struct mp_source_function){ .name = name,
                                     .file = start.file ? start.file : "",
                                     .signature = "",
                                     .line = start.line,
                                     .column = start.column,
                                     .profiled = MP_NONE };
  mp_map_intern (&table->by_uid, uid, table->all.length);
  MP_PUSH (table->all, function);
  return function;
}

struct mp_source_function *
mp_define_function (struct mp_function_table *table,
                    const struct mp_definition *definition)
{
  char *name
      = mp_canonical_name (definition->assembler_name, definition->cdtor);
  /* At -Os the variants are functions of their own, and call a common one.  */
  uint32_t index = definition->cdtor ? mp_map_intern (&table->cdtors_by_name,
                                                      mp_hash_string (name),
                                                      table->all.length)
                                     : table->all.length;
  if (index != table->all.length)
    {
      free (name);
      return table->all
          .at[mp_map_intern (&table->by_uid, definition->uid, index)];
    }
  struct mp_source_function *function
      = mp_add_function (table, definition->uid, name, definition->start);
  function->local = !definition->shared;
  function->library = definition->external
                      || mp_belongs_to_library (name, definition->language);
  function->cdtor = definition->cdtor;
  function->always_inlined = definition->always_inlined;
  return function;
}

struct mp_source_function *
mp_loads_of (struct mp_source_function *function)
{
  if (!function->loads)
    {
      function->loads = XNEW (struct mp_source_function);
      *function->loads
          = (struct mp_source_function){ .name = function->name,
                                         .file = function->file,
                                         .signature = "",
                                         .line = function->line,
                                         .column = function->column,
                                         .local = function->local,
                                         .for_loads = true,
                                         .profiled = MP_NONE };
    }
  return function->loads;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-table.h -- keep one description for each function of the source. */
#ifndef MEMPROF_PLUGIN_SOURCE_FUNCTION_TABLE_H
#define MEMPROF_PLUGIN_SOURCE_FUNCTION_TABLE_H

#include "plugin/support/remarks.h"
#include "plugin/source/function.h"

__BEGIN_DECLS

/* What the compiler knows of a function that the unit defines.  */
struct mp_definition
{
  /* The same for a function and its clones.  */
  uint32_t uid;
  const char *assembler_name;
  /* The name of the front end.  */
  const char *language;
  struct mp_location start;
  /* Whether other units can have it too, and whether its body is available
     only for inlining.  */
  bool shared, external;
  bool cdtor, always_inlined;
};

/* All zeros is the empty table.  The descriptions never move.  */
struct mp_function_table
{
  MP_VEC (struct mp_source_function *) all;
  struct mp_map by_uid, cdtors_by_name;
};

/* Return the description in TABLE of the function with UID, or NULL.  */
extern struct mp_source_function *
mp_known_function (const struct mp_function_table *table, uint32_t uid);

/* Return a new description in TABLE of the function with UID, which has NAME
   and begins at START.  Both must outlive it.  */
extern struct mp_source_function *
mp_add_function (struct mp_function_table *table, uint32_t uid,
                 const char *name, struct mp_location start);

/* Return the description of the loads of FUNCTION, which starts out empty.  */
extern struct mp_source_function *
mp_loads_of (struct mp_source_function *function);

/* Return the description in TABLE for the unknown DEFINITION.  The variants of
   a constructor or destructor share one.  */
extern struct mp_source_function *
mp_define_function (struct mp_function_table *table,
                    const struct mp_definition *definition);

__END_DECLS

#endif

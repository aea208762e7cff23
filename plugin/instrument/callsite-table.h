/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-table.h -- write the table from return address to inline stack, as
   assembly.  profile/format/abi.h has its layout.  */
#ifndef MEMPROF_PLUGIN_INSTRUMENT_CALLSITE_TABLE_H
#define MEMPROF_PLUGIN_INSTRUMENT_CALLSITE_TABLE_H

#include "plugin/source/inline-stack.h"
#include "profile/format/abi.h"
#include "profile/support/string-pool.h"
#include <stdio.h>

__BEGIN_DECLS

/* Set the first member, and the others to zero.  */
struct mp_callsite_table
{
  /* Returns the name to record for the file PATH.  */
  const char *(*remap) (const char *path);
  struct mp_string_pool strings;
  struct mp_map functions, frames;
  uint32_t callsites, anchor, loads;
};

/* Return what a call with STACK adds to the context hash.  OWNER names the
   function whose code holds the call.  */
extern uint32_t mp_callsite_increment (const struct mp_callsite_table *table,
                                       const struct mp_inline_stack *stack,
                                       const char *owner);

/* Write to OUT, just after a call, the record of TABLE for its STACK,
   INCREMENT and FLAGS.  NEW_SECTION says that the previous call was in another
   function or section.  */
extern void mp_write_callsite (struct mp_callsite_table *table, FILE *out,
                               const struct mp_inline_stack *stack,
                               uint32_t increment, uint32_t flags,
                               bool new_section);

/* Write to OUT the record LOAD of TABLE, with the frames of STACK and the
   COUNT ACCESSES.  Return an assembler expression for a reference to it, which
   the caller frees.  */
extern char *mp_write_load (struct mp_callsite_table *table, FILE *out,
                            const struct mp_inline_stack *stack,
                            struct mp_table_load load,
                            const struct mp_table_access *accesses,
                            size_t count);

/* Write to OUT the record of TABLE for the variable at SYMBOL, which has SIZE
   bytes and is known as NAME.  */
extern void mp_write_variable (struct mp_callsite_table *table, FILE *out,
                               const char *symbol, uint64_t size,
                               const char *name);

/* Add the function NAME to FINGERPRINT, which keeps the greatest GUIDs of a
   unit in falling order, and then the sum of all.  */
extern void mp_add_to_fingerprint (uint64_t *fingerprint, const char *name);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-table.h -- write the table from return address to inline stack, as
   assembly.  raw-format.h has its layout.  */
#ifndef MEMPROF_PLUGIN_INSTRUMENT_CALLSITE_TABLE_H
#define MEMPROF_PLUGIN_INSTRUMENT_CALLSITE_TABLE_H

#include "plugin/source/function.h"
#include "profile/support/string-pool.h"
#include <stdio.h>

__BEGIN_DECLS

/* Set the first member, and the others to zero.  */
struct mp_site_table
{
  /* Returns the name to record for the file PATH.  */
  const char *(*remap) (const char *path);
  struct mp_string_pool strings;
  struct mp_map functions, frames;
  uint32_t sites, anchor;
};

/* Return what a call with STACK adds to the path hash.  OWNER names the
   function whose code holds the call.  */
extern uint32_t mp_site_step (const struct mp_site_table *table,
                              const struct mp_inline_stack *stack,
                              const char *owner);

/* Write to OUT, just after a call, the record of TABLE for its STACK, STEP
   and FLAGS.  NEW_SECTION says that the previous call was in another
   function or section.  */
extern void mp_write_site (struct mp_site_table *table, FILE *out,
                           const struct mp_inline_stack *stack, uint32_t step,
                           uint32_t flags, bool new_section);

/* Offer the function NAME to SAMPLES, which keep the greatest GUIDs of a
   unit in falling order, and then the sum of all.  */
extern void mp_sample_function (uint64_t *samples, const char *name);

__END_DECLS

#endif

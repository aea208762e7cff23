/* SPDX-License-Identifier: GPL-3.0-or-later */
/* partition.h -- choose the section of a variable.  */

#ifndef MEMPROF_PLUGIN_CORRELATE_PARTITION_H
#define MEMPROF_PLUGIN_CORRELATE_PARTITION_H

#include "profile/indexed/read.h"

__BEGIN_DECLS

/* Return the name by which a profile knows the variable SYMBOL, which the
   caller frees.  A local one is in FILE, and in FUNCTION unless that is NULL.
   Any other has NULL for both.  */
extern char *mp_variable_name (const char *symbol, const char *function,
                               const char *file);

/* Return "hot" or "unlikely" if PROFILE has the variable NAME as busy or as
   unused, and else NULL.  */
extern const char *mp_section_prefix (struct mp_profile *profile,
                                      const char *name);

/* Return the section with PREFIX for a variable that would be in BASE.  If it
   needs one of its own, SYMBOL is its name and else NULL.  The caller frees
   the result.  */
extern char *mp_section_name (const char *base, const char *prefix,
                              const char *symbol);

__END_DECLS

#endif

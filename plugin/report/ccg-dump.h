/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ccg-dump.h -- show the contexts before and after cloning.  */
#ifndef MEMPROF_PLUGIN_REPORT_CCG_DUMP_H
#define MEMPROF_PLUGIN_REPORT_CCG_DUMP_H

#include "plugin/clone/clones.h"

__BEGIN_DECLS

/* Print on STREAM the contexts of PLAN before and after cloning.  */
extern void mp_dump_graphs (const struct mp_plan *plan, FILE *stream);

/* Draw them in files whose names start with PREFIX.  Return NULL, or the
   name of a file that could not be written, which the caller frees; errno
   then says why.  */
extern char *mp_export_graphs (const struct mp_plan *plan, const char *prefix);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clone-remarks.h -- explain a plan.  */
#ifndef MEMPROF_PLUGIN_REPORT_CLONE_REMARKS_H
#define MEMPROF_PLUGIN_REPORT_CLONE_REMARKS_H

#include "plugin/clone/plan.h"

__BEGIN_DECLS

/* Return, for each version of PLAN, the N of its name NAME.memprof.N, or 0
   for an original.  The caller frees the array.  */
extern uint32_t *mp_number_clones (const struct mp_plan *plan);

/* Return the name of VERSION in PLAN, whose clones have NUMBERS, as people
   read it.  The caller frees it.  */
extern char *mp_version_name (const struct mp_plan *plan,
                              const uint32_t *numbers, uint32_t version);

/* Tell SINK, unless it is NULL, what PLAN does and misses.  Print on STREAM,
 and draw, what its options ask for.  Without a prefix, drawings are named
 after UNIT, which is NULL in a link.  Return as mp_export_graphs does.  */
extern char *mp_explain_plan (const struct mp_plan *plan, const char *unit,
                              mp_remark_sink *sink, FILE *stream);

/* Tell SINK of each clone, each redirected call and each cold context that
 gets no hint in PLAN.  */
extern void mp_report_plan (const struct mp_plan *plan, mp_remark_sink *sink);

/* Print on STREAM the lines of LLVM's report-hinted-sizes for PLAN.  */
extern void mp_report_sizes (const struct mp_plan *plan, FILE *stream);

/* Print on STREAM the contexts of PLAN before and after cloning.  */
extern void mp_dump_graphs (const struct mp_plan *plan, FILE *stream);

/* Draw them in files whose names start with PREFIX.  Return NULL, or the
   name of a file that could not be written, which the caller frees; errno
   then says why.  */
extern char *mp_export_graphs (const struct mp_plan *plan, const char *prefix);

/* Replay every context through PLAN.  Return NULL if each gets what PLAN
   says that it does, or else a complaint that the caller frees.  */
extern char *mp_verify_plan (const struct mp_plan *plan);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan-reports.h -- print all the reports on a plan that its options ask for.
 */
#ifndef MEMPROF_PLUGIN_REPORT_PLAN_REPORTS_H
#define MEMPROF_PLUGIN_REPORT_PLAN_REPORTS_H

#include "plugin/clone/clones.h"

__BEGIN_DECLS

/* Tell SINK, unless it is NULL, what PLAN does and misses.  Print on STREAM,
   and draw, what its options ask for.  Without a prefix, drawings are named
   after UNIT, which is NULL in a link.  Return as mp_export_graphs does.  */
extern char *mp_explain_plan (const struct mp_plan *plan, const char *unit,
                              mp_remark_sink *sink, FILE *stream);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mark-remarks.h -- tell the user how each mark is carried.  */
#ifndef MEMPROF_PLUGIN_REPORT_MARK_REMARKS_H
#define MEMPROF_PLUGIN_REPORT_MARK_REMARKS_H

#include "plugin/clone/mark-plan.h"

__BEGIN_DECLS

/* Tell SINK of each marked call and each clone in PLAN.  */
extern void mp_report_marks (const struct mp_mark_plan *plan,
                             mp_remark_sink *sink);

__END_DECLS

#endif

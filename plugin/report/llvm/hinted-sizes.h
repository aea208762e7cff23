/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hinted-sizes.h -- LLVM's report-hinted-sizes.  */
#ifndef MEMPROF_PLUGIN_REPORT_LLVM_HINTED_SIZES_H
#define MEMPROF_PLUGIN_REPORT_LLVM_HINTED_SIZES_H

#include "plugin/clone/clones.h"

__BEGIN_DECLS

/* Print on STREAM the lines of LLVM's report-hinted-sizes for PLAN.  */
extern void mp_report_sizes (const struct mp_plan *plan, FILE *stream);

__END_DECLS

#endif

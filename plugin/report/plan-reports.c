/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan-reports.c -- print all the reports on a plan that its options ask for.
 */
#include "plugin/report/plan-reports.h"
#include "plugin/report/ccg-dump.h"
#include "plugin/report/clone-remarks.h"
#include "plugin/report/llvm/hinted-sizes.h"
#include <alloca.h>

char *
mp_explain_plan (const struct mp_plan *plan, const char *unit,
                 mp_remark_sink *sink, FILE *stream)
{
  const struct mp_options *options = plan->options;
  if (sink)
    mp_report_plan (plan, sink);
  if (mp_setting (options, MP_OPT_REPORT_SIZES))
    mp_report_sizes (plan, stream);
  if (mp_setting (options, MP_OPT_DUMP_GRAPH))
    mp_dump_graphs (plan, stream);
  if (!mp_setting (options, MP_OPT_EXPORT_DOT))
    return NULL;
  const char *prefix = options->values[MP_OPT_DOT_PREFIX].text;
  if (!prefix)
    prefix = unit ? ACONCAT ((lbasename (unit), ".", NULL)) : "";
  return mp_export_graphs (plan, prefix);
}

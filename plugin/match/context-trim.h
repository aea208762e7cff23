/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-trim.h -- reduce the contexts of an allocation to what cloning
   needs.  */
#ifndef MEMPROF_PLUGIN_MATCH_CONTEXT_TRIM_H
#define MEMPROF_PLUGIN_MATCH_CONTEXT_TRIM_H

#include "plugin/match/context-query.h"
#include "plugin/match/summary-builder.h"

/* Decide the type of CALLSITE from the contexts of QUERY, and add their
   suffixes to the summary of BUILDER.  */
extern void mp_trim (struct mp_summary_builder *builder,
                     const struct mp_context_query *query,
                     struct mp_callsite *callsite);

#endif

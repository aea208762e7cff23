/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-trim.h -- reduce the contexts of an allocation to what cloning
 * needs.  */
#ifndef MEMPROF_PLUGIN_MATCH_CONTEXT_TRIM_H
#define MEMPROF_PLUGIN_MATCH_CONTEXT_TRIM_H

#include "plugin/match/match-calls.h"

/* Settle the type of SITE from MATCHER's selection, or else add the tails of
   those contexts to the summary.  */
extern void mp_trim (struct mp_matcher *matcher, struct mp_site *site);

#endif

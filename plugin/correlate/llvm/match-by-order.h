/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-by-order.h -- match frames to calls in a source that may have changed.
 */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_BY_ORDER_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_BY_ORDER_H

#include "plugin/correlate/llvm/match-problem.h"

/* Replace the MATCHES of PROBLEM's frames by those of an alignment, if that
   finds more frames their very callee.  */
extern void mp_match_by_order (const struct mp_match_problem *problem,
                               uint32_t *matches);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-merged-calls.h -- match the frames that stand for several calls.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_MERGED_CALLS_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_MERGED_CALLS_H

#include "plugin/correlate/llvm/match-problem.h"

/* Return whether FRAME of PROBLEM is a merged one that may stand for its call
   INDEX, which suits it with the callee score GRADE.  */
extern bool mp_may_stand_for (const struct mp_match_problem *problem,
                              const struct mp_problem_frame *frame,
                              uint32_t index, enum mp_callee_score grade);

/* Give the merged frame INDEX of PROBLEM to those of its calls in FUNCTION
   that are not yet among the MATCHES, by making them duplicates.  */
extern void mp_match_merged_frame (const struct mp_match_problem *problem,
                                   struct mp_source_function *function,
                                   uint32_t index, uint32_t *matches);

#endif

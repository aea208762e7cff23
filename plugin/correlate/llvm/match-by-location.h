/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-by-location.h -- match frames to calls in a source that is
   unchanged.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_BY_LOCATION_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_BY_LOCATION_H

#include "plugin/correlate/llvm/match-problem.h"

/* Give the frames of PROBLEM their MATCHES, in a source that is unchanged.  */
extern void mp_match_by_location (const struct mp_match_problem *problem,
                                  uint32_t *matches);

/* Return how surely the function PROFILED of MAP is FUNCTION, judged by
   its frames alone, or 0 if it is not.  */
extern uint32_t mp_function_score (struct mp_frame_map *map,
                                   const struct mp_source_function *function,
                                   uint32_t profiled);

#endif

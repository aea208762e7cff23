/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-match.h -- fit a function's profiled frames to its calls, where the
   profile has no signature to go by.  That is so for all of LLVM's.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_CALLSITE_MATCH_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_CALLSITE_MATCH_H

#include "plugin/correlate/llvm/location-score.h"

/* The partner of a frame that belongs to another file's function of the same
   name.  */
#define MP_NAMESAKE (MP_NONE - 2)

/* Return how surely the function PROFILED of MATCHER is FUNCTION, judged by
   its frames alone, or 0 if it is not.  */
extern uint32_t mp_likeness (struct mp_matcher *matcher,
                             const struct mp_source_function *function,
                             uint32_t profiled);

/* Set *PARTNERS to one element for each profiled frame of FUNCTION: the index
   of its call, MP_NONE, MP_UNDECIDED or MP_NAMESAKE.  */
extern void mp_fit_frames (struct mp_matcher *matcher,
                           struct mp_source_function *function,
                           mp_indices *partners);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-match.h -- match a function's profiled frames to its calls, where
   the profile has no signature to go by.  That is so for all of LLVM's.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_CALLSITE_MATCH_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_CALLSITE_MATCH_H

#include "plugin/correlate/llvm/match-problem.h"

/* Set *MATCHES to one element for each profiled frame of FUNCTION: the index
   of its call, MP_NONE, MP_AMBIGUOUS_MATCH or MP_OTHER_FUNCTION.  */
extern void mp_match_frames_to_calls (struct mp_frame_map *map,
                                      struct mp_source_function *function,
                                      mp_indices *matches);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-lookup.h -- find a unit's functions in a profile, also where clang
   gives them other names than GCC does.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_FUNCTION_LOOKUP_H
#define MEMPROF_PLUGIN_CORRELATE_FUNCTION_LOOKUP_H

#include "plugin/match/match-calls.h"

/* Return the function of MATCHER's unit that is the profile's PROFILED, or
   NULL.  */
extern struct mp_source_function *
mp_claimant (const struct mp_matcher *matcher, uint32_t profiled);

/* Return the function of MATCHER's profile that CALL calls, or MP_NONE.  */
extern uint32_t mp_profiled_callee (struct mp_matcher *matcher,
                                    const struct mp_body_call *call);

/* Find those of MATCHER's functions that an LLVM profile has under other
   names.  */
extern void mp_identify_renamed (struct mp_matcher *matcher);

#endif

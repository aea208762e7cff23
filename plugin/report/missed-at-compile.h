/* SPDX-License-Identifier: GPL-3.0-or-later */
/* missed-at-compile.h -- report the cold contexts that a unit cannot match. */
#ifndef MEMPROF_PLUGIN_REPORT_MISSED_AT_COMPILE_H
#define MEMPROF_PLUGIN_REPORT_MISSED_AT_COMPILE_H

#include "plugin/match/match-calls.h"

/* Return whether the context at INDEX of MATCHER's profile is cold, and set
 *CONTEXT to it.  */
extern bool mp_is_cold (struct mp_matcher *matcher, uint32_t index,
                        struct mp_context *context);

/* Say once that the context INDEX of MATCHER, if cold, is lost for REASON at
   FRAME.  MP_NONE stands for its innermost.  */
extern void mp_report_miss (struct mp_matcher *matcher, uint32_t index,
                            uint32_t frame, enum mp_reason reason);

/* Give up on the cold ones in MATCHER's selection for REASON, and say so
   once for each.  Return MP_NONE, for the site that they do not get.  */
extern uint32_t mp_give_up (struct mp_matcher *matcher, enum mp_reason reason);

/* Report the frames for which MATCHER's unit has no call.  Return the share of
   all cold bytes whose contexts have such a frame, from 0 to 1.  */
extern double mp_report_strays (struct mp_matcher *matcher);

/* Report the cold contexts that MATCHER's unit should have matched, and has
   said nothing of.  This reads the whole profile.  */
extern void mp_report_unmatched (struct mp_matcher *matcher);

#endif

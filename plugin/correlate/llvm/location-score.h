/* SPDX-License-Identifier: GPL-3.0-or-later */
/* location-score.h -- judge whether clang's position for a call is GCC's.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_LOCATION_SCORE_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_LOCATION_SCORE_H

#include "plugin/match/match-calls.h"

/* How many lines the type may stand below its "new".  */
#define MP_LONGEST_NEW 4

/* How well the position of a frame suits a call.  */
enum mp_closeness
{
  MP_ELSEWHERE,
  MP_SAME_LINE,
  MP_BEFORE_CALL,
  MP_WITHIN_CALL,
  MP_AT_CALL
};

/* Return POSITION as one number, which sorts as it does.  */
static inline uint64_t
mp_position_rank (struct mp_position position)
{
  return mp_pair (position.line, position.column);
}

/* Return the position in FUNCTION of the FRAME of MATCHER's profile.  */
extern struct mp_position
mp_position_of (struct mp_matcher *matcher,
                const struct mp_source_function *function, uint32_t frame);

/* Return how well a frame AT a position suits CALL, in MATCHER's unit.  */
extern enum mp_closeness mp_closeness_at (struct mp_matcher *matcher,
                                          struct mp_position at,
                                          const struct mp_body_call *call);

/* Likewise for the FRAME of MATCHER's profile, if that is in FUNCTION.  */
static inline enum mp_closeness
mp_closeness (struct mp_matcher *matcher,
              const struct mp_source_function *function, uint32_t frame,
              const struct mp_body_call *call)
{
  return mp_closeness_at (matcher, mp_position_of (matcher, function, frame),
                          call);
}

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* location-score.h -- judge whether clang's location for a call is GCC's.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_LOCATION_SCORE_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_LOCATION_SCORE_H

#include "plugin/correlate/frame-map.h"

/* How many lines the type may stand below its "new".  */
#define MP_LONGEST_NEW 4

/* How well the location of a frame suits a call.  */
enum mp_location_score
{
  MP_ELSEWHERE,
  MP_SAME_LINE,
  MP_BEFORE_CALL,
  MP_WITHIN_CALL,
  MP_AT_CALL
};

/* Return the location in FUNCTION of the FRAME of MAP's profile.  */
extern struct mp_line_column
mp_frame_line_column (struct mp_frame_map *map,
                      const struct mp_source_function *function,
                      uint32_t frame);

/* Return how well a frame AT a location suits CALL, in MAP's unit.  */
extern enum mp_location_score
mp_location_score_at (struct mp_frame_map *map, struct mp_line_column at,
                      const struct mp_body_call *call);

/* Likewise for the FRAME of MAP's profile, if that is in FUNCTION.  */
static inline enum mp_location_score
mp_location_score (struct mp_frame_map *map,
                   const struct mp_source_function *function, uint32_t frame,
                   const struct mp_body_call *call)
{
  return mp_location_score_at (
      map, mp_frame_line_column (map, function, frame), call);
}

#endif

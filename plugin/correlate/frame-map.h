/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frame-map.h -- go from a call to its frame in the profile and back.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_FRAME_MAP_H
#define MEMPROF_PLUGIN_CORRELATE_FRAME_MAP_H

#include "plugin/match/match-calls.h"

/* What a call has in place of a frame if it is a tail call that LLVM's
   profiler may not have seen.  */
#define MP_LOST_FRAME (MP_NONE - 1)

/* Return the frame of MATCHER's profile for SOURCE, whose function is
   profiled or not, or MP_NONE or MP_LOST_FRAME.  */
extern uint32_t mp_frame_of (struct mp_matcher *matcher,
                             const struct mp_source_frame *source);

/* Return whether the profile's FRAME was seen only where it was inlined.  It
   may then be a tail call elsewhere, through which contexts pass unseen.  */
extern bool mp_may_be_lost (struct mp_matcher *matcher, uint32_t frame);

/* Return whether the profile's FRAME looks like a thunk's.  Clang gives a
   thunk one frame, without a line, and GCC gives it none.  So contexts are
   taken as if they did not have it.  */
extern bool mp_is_ignored_frame (struct mp_matcher *matcher, uint32_t frame);

/* Return the call of MATCHER's unit that has the profile's FRAME, or NULL.  */
extern const struct mp_body_call *
mp_call_of_frame (const struct mp_matcher *matcher, uint32_t frame);

/* Return where the profile's FRAME is: today if MATCHER's unit has its call,
   and else when it was profiled.  Set *FUNCTION to the name of its
   function.  */
extern struct mp_location mp_locate_frame (struct mp_matcher *matcher,
                                           uint32_t frame,
                                           const char **function);

/* Return whether the profile's FRAME is in a function of MATCHER's unit whose
   profiled tail recursion has become a loop.  */
extern bool mp_is_in_loop (struct mp_matcher *matcher, uint32_t frame);

/* Return the place in MATCHER's summary for the profile's FRAME.  */
extern uint32_t mp_place_of_frame (struct mp_matcher *matcher, uint32_t frame);

#endif

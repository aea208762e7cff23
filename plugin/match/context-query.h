/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-query.h -- find the frames and the contexts of the call that is
   being matched, which the matcher then has in its hand.  */
#ifndef MEMPROF_PLUGIN_MATCH_CONTEXT_QUERY_H
#define MEMPROF_PLUGIN_MATCH_CONTEXT_QUERY_H

#include "plugin/match/match-calls.h"

/* How much of an inline stack the profile knows.  */
enum mp_grasp
{
  MP_NOTHING,
  /* Its inner frames, but an outer one is in a function that has changed.  */
  MP_INNER_PART,
  /* Its outer frames.  The profiling build saw nothing of an inner function,
     and charged what that allocates to the call into it.  */
  MP_OUTER_PART,
  MP_WHOLE
};

/* Return whether the frames in MATCHER's hand lie on a context, as no frames
   at all do.  */
extern bool mp_hand_is_on_context (struct mp_matcher *matcher);

/* Take STACK into MATCHER's hand, and return how much of it that is.  */
extern enum mp_grasp mp_take_stack (struct mp_matcher *matcher,
                                    const struct mp_inline_stack *stack);

/* Select the contexts that start with the frames in MATCHER's hand, and return
   whether there are any.  */
extern bool mp_select_contexts (struct mp_matcher *matcher);

#endif

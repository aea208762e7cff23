/* stack-order.h -- sort the stacks of a merger by their frames.  */
#ifndef MEMPROF_STACK_ORDER_H
#define MEMPROF_STACK_ORDER_H

#include "profile/merge.h"

/* Return the position of each stack of MERGER when they are sorted by their
   frames, innermost first, and FRAME_RANKS orders the frames.  A stack comes
   before those that extend it.  The caller frees the array.  */
extern uint32_t *mp_rank_stacks (const struct mp_merger *merger,
                                 const uint32_t *frame_ranks);

#endif

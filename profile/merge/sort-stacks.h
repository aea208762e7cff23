/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sort-stacks.h -- sort the stacks of a merger by their frames.  */
#ifndef MEMPROF_PROFILE_MERGE_SORT_STACKS_H
#define MEMPROF_PROFILE_MERGE_SORT_STACKS_H

#include "profile/merge/merge.h"

/* Return the position of each stack of MERGER when they are sorted by their
   frames, innermost first, and FRAME_RANKS orders the frames.  A stack comes
   before those that extend it.  The caller frees the array.  */
extern uint32_t *mp_rank_stacks (const struct mp_merger *merger,
                                 const uint32_t *frame_ranks);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* key-frames.h -- find the frames that set each context apart.  */
#ifndef MEMPROF_TOOLS_SUPPORT_KEY_FRAMES_H
#define MEMPROF_TOOLS_SUPPORT_KEY_FRAMES_H

#include "tools/support/profile-view.h"

/* Set *STACKS to the few stacks of CONTEXT in VIEW whose innermost frames
   identify it, innermost first.  They are the allocation site, the innermost
   frame in the program's own files, and those that best tell it from the other
   contexts.  */
extern void identify_context (struct profile_view *view, uint32_t context,
                              mp_indices *stacks);

#endif

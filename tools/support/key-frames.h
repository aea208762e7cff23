/* SPDX-License-Identifier: GPL-3.0-or-later */
/* key-frames.h -- find the frames that set each context apart.  */
#ifndef MEMPROF_TOOLS_SUPPORT_KEY_FRAMES_H
#define MEMPROF_TOOLS_SUPPORT_KEY_FRAMES_H

#include "tools/support/profile-view.h"

enum
{
  MAX_KEY_FRAMES = 4
};

/* The frames that best tell one context from the others.  */
struct key_frames
{
  /* The stacks that start at those frames, innermost first.  */
  uint32_t stacks[MAX_KEY_FRAMES];
  /* For each, the factor by which it reduces the number of contexts that have
     the same frames so far.  */
  float factors[MAX_KEY_FRAMES];
  uint32_t count;
};

/* Return the key frames of CONTEXT.  The first call finds those of all the
   contexts of VIEW.  */
extern const struct key_frames *key_frames_of (struct profile_view *view,
                                               uint32_t context);

#endif

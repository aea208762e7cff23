/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-stack.c -- the frames of a call after inlining.  */
#include "plugin/source/inline-stack.h"

const struct mp_source_function mp_unknown_function = {
  .name = "", .file = "", .signature = "", .library = true, .profiled = MP_NONE
};

void
mp_add_outer_frame (struct mp_inline_stack *stack,
                    const struct mp_source_frame *frame)
{
  const struct mp_source_function *function = frame->function;
  if (function->library)
    {
      stack->frames.length = 0;
      stack->in_library = true;
    }
  /* A call that GCC created, such as the one to a function's split part, has
     no location or that of the function itself.  It gets no frame.  */
  else if (frame->line
           && (frame->line != function->line
               || frame->column != function->column))
    MP_PUSH (stack->frames, *frame);
}

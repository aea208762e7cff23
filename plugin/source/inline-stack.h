/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-stack.h -- the frames of a call after inlining.  */
#ifndef MEMPROF_PLUGIN_SOURCE_INLINE_STACK_H
#define MEMPROF_PLUGIN_SOURCE_INLINE_STACK_H

#include "plugin/source/function.h"

__BEGIN_DECLS

/* Stands for a function whose source the plugin never saw.  */
extern const struct mp_source_function mp_unknown_function;

struct mp_source_frame
{
  const struct mp_source_function *function;
  const char *file;
  uint32_t line, column;
};

/* The frames of a call, innermost first.  */
struct mp_inline_stack
{
  MP_VEC (struct mp_source_frame) frames;
  /* Whether inner frames were dropped because they are a library's.  */
  bool in_library;
  /* The function that has the call now, or NULL if it is in no source.  */
  const struct mp_source_function *owner;
};

/* Make FRAME the outermost one of STACK.  */
extern void mp_add_outer_frame (struct mp_inline_stack *stack,
                                const struct mp_source_frame *frame);

/* Return how many lines FRAME is below the start of its function.  */

static inline int32_t
mp_line_offset (const struct mp_source_frame *frame)
{
  return (int32_t) (frame->line - frame->function->line);
}

__END_DECLS

#endif

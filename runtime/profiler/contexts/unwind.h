/* SPDX-License-Identifier: MIT */
/* unwind.h -- list the return addresses on the stack.  */
#ifndef MEMPROF_RUNTIME_PROFILER_CONTEXTS_UNWIND_H
#define MEMPROF_RUNTIME_PROFILER_CONTEXTS_UNWIND_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Take a frame that goes on at ADDRESS with the stack pointer SP, which is
   NULL if it is not known.  Return whether its caller is wanted too.  */
typedef bool mp_frame_fn (void *data, void *address, void *const *sp);

/* Call VISIT with DATA for the frames of this thread, innermost first.  */
extern void mp_backtrace (mp_frame_fn *visit, void *data);

#pragma GCC visibility pop

#endif

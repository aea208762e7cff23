/* SPDX-License-Identifier: MIT */
/* unwind.h -- list the return addresses on the stack.  */
#ifndef MEMPROF_RUNTIME_PROFILER_CONTEXTS_UNWIND_H
#define MEMPROF_RUNTIME_PROFILER_CONTEXTS_UNWIND_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Fill ADDRESSES with up to LIMIT return addresses of this thread, innermost
   first, and return how many.  */
extern size_t mp_backtrace (void **addresses, size_t limit);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* private-thread.h -- a thread with a descriptor table of its own.  The
   program may close any of its descriptors, and reuse their numbers.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_PRIVATE_THREAD_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_PRIVATE_THREAD_H
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Call FUNCTION with DATA in that thread, and wait for it.  The first call
   starts the thread.  Return false, with nothing done, if there can be
   none.  */
extern bool mp_call_in_private_thread (void (*function) (void *), void *data);

/* Forget the thread, since this is a forked child.  */
extern void mp_forget_private_thread (void);

#pragma GCC visibility pop
#endif

/* SPDX-License-Identifier: MIT */
/* forward.h -- the forwarders that can allocate without the plain function. */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_DIRECT_FORWARD_H
#define MEMPROF_RUNTIME_ALLOCATOR_DIRECT_FORWARD_H

#pragma GCC visibility push(hidden)

/* Find the plain functions that would do no more than call the allocator. This
   is for start-up, if the program's malloc is ours.  */
extern void mp_find_direct_functions (void);

#pragma GCC visibility pop

#endif

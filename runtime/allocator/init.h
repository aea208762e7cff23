/* SPDX-License-Identifier: MIT */
/* init.h -- the parts that start-up calls.  */

#ifndef MEMPROF_RUNTIME_ALLOCATOR_INIT_H
#define MEMPROF_RUNTIME_ALLOCATOR_INIT_H

#pragma GCC visibility push(hidden)

/* Register the fork handlers, unless that has been done.  */
extern void mp_register_fork_handlers (void);

/* Find the plain functions that would do no more than call the allocator. This
   is for start-up, if the program's malloc is ours.  */
extern void mp_find_direct_functions (void);

#pragma GCC visibility pop

#endif

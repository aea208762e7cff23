/* SPDX-License-Identifier: MIT */
/* reclaim.h -- the thread that takes cold pages out of RAM.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_RECLAIM_H
#define MEMPROF_RUNTIME_ALLOCATOR_RECLAIM_H
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Choose what the thread does, from the options.  Say so if that is futile. */
extern void mp_choose_reclaim (void);

/* Start the thread in this process, if it has anything to do.  */
extern void mp_start_reclaim_thread (void);

/* Keep the thread out of the arenas for a fork, and let it go on.  A child has
   no thread until it starts one.  */
extern void mp_pause_reclaim (void);
extern void mp_resume_reclaim (bool in_child);

/* Print what the options for the cold heap have achieved.  */
extern void mp_print_reclaim_stats (void);

#pragma GCC visibility pop

#endif

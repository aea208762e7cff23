/* SPDX-License-Identifier: MIT */
/* reclaim.h -- the thread that takes cold pages out of RAM.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_RECLAIM_H
#define MEMPROF_RUNTIME_ALLOCATOR_RECLAIM_H

#pragma GCC visibility push(hidden)

/* Choose what the thread does, from the options.  Say so if that is futile. */
extern void mp_choose_reclaim (void);

/* Start the thread in this process, if it has anything to do.  */
extern void mp_start_reclaim_thread (void);

/* Print what the options for the cold heap have achieved.  */
extern void mp_print_reclaim_stats (void);

#pragma GCC visibility pop

#endif

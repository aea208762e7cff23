/* SPDX-License-Identifier: MIT */
/* stats-file.h -- write the option stats_file, in Prometheus's text
   format.  */

#ifndef MEMPROF_RUNTIME_ALLOCATOR_STATS_STATS_FILE_H
#define MEMPROF_RUNTIME_ALLOCATOR_STATS_STATS_FILE_H

#pragma GCC visibility push(hidden)

/* Fix the file's place, before the program can change its directory.  */
extern void mp_choose_stats_file (void);

/* Replace the file, if there is one.  */
extern void mp_write_stats_file (void);

#pragma GCC visibility pop

#endif

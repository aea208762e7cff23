/* SPDX-License-Identifier: GPL-3.0-or-later */
/* traffic.h -- threads that allocate, and free each other's allocations, for
   ThreadSanitizer.  It cannot load a library of ours, since both replace
   malloc, so the tests link their sources.  */
#ifndef MEMPROF_TRAFFIC_H
#define MEMPROF_TRAFFIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each test defines these.  Return an allocation of SIZE bytes, in place of
   OLD if that is not NULL, as the RANDOM number chooses.  */
extern void *test_allocate (void *old, size_t size, uint32_t random);

/* Free PTR.  */
extern void test_free (void *ptr);

/* Do what the library does beside the program's threads.  */
extern void test_background_work (void);

/* Run several generations of threads, and free all that they leave.  Return
   how many allocations they obtained.  */
extern uint64_t run_traffic (void);

/* Stop the test unless CONDITION holds, which says WHAT.  */
extern void require (bool condition, const char *what);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* wrap-calls.h -- put a hint region or marks around a call.  */
#ifndef MEMPROF_GIMPLE_MATCH_WRAP_CALLS_H
#define MEMPROF_GIMPLE_MATCH_WRAP_CALLS_H

#include "gimple/support/gcc-common.h"

/* A run-time function with this attribute works on the objects' own word.  */
#define OWN_MARKS_ATTRIBUTE "memprof own marks"

/* Return whether any of the calls below has been built.  */
extern bool uses_thread_state ();

/* Return a call at LOCATION of NAME, one of the run-time functions that save
   or change the thread's state, with ARGUMENT.  Its result is a new SSA
   name.  */
extern gcall *build_enter (const char *name, tree argument,
                           location_t location);

/* Return a call at LOCATION of NAME, which undoes the call ENTER.  */
extern gcall *build_leave (const char *name, gcall *enter,
                           location_t location);

/* Put a hint region around CALL, and return the call that enters it.  Set
 *JUMP to the copy of CALL that stays a tail call, or to NULL.  */
extern gcall *wrap_in_region (gcall *call, gcall **jump);

/* Likewise, but set MARKS for the length of CALL.  */
extern gcall *wrap_in_marks (gcall *call, uint64_t marks, gcall **jump);

#endif

/* SPDX-License-Identifier: MIT */
/* marks.h -- the marked calls that are on this thread's stack.

   A hinted program sets a bit of one thread-local word for the length of each
   marked call, and its allocations test the word to choose their heap.  The
   library never reads the bits itself.  plugin/summary/decision-tree.h has the
   layout of the word.

   On some targets the plugin expands the first two functions in line, so the
   word's layout is an ABI, and its name has a version.  */
#ifndef MEMPROF_RUNTIME_COMMON_MARKS_H
#define MEMPROF_RUNTIME_COMMON_MARKS_H

#include "runtime/common/support/macros.h"
#include <stdint.h>

extern MP_EXPORT MP_THREAD_LOCAL uint64_t __memprof_marks_v1;

/* The start of a hinted program refers to this, so that its link keeps us.  */
extern MP_EXPORT const char __memprof_runtime;

/* Set the bits MARKS, and return those that were clear.  If that is 0 there is
   nothing to clear afterwards, so a tail call can remain a jump.  */
extern MP_EXPORT uint64_t __memprof_set_marks (uint64_t marks);

/* Clear the bits CHANGED, which __memprof_set_marks returned.  */
extern MP_EXPORT void __memprof_clear_marks (uint64_t changed);

/* Return what __memprof_restore_marks needs.  PURPOSE is an
   mp_save_purpose.  */
extern MP_EXPORT uint64_t __memprof_save_marks (uint64_t purpose);

/* Go back to the marks SAVED, and end any hint region, after a catch, a
   longjmp or a fiber switch.  Do nothing if SAVED is 0.  */
extern MP_EXPORT void __memprof_restore_marks (uint64_t saved);

/* Forget this thread's marks and hints, since it is leaving their frames.  */
extern void mp_reset_thread_state (void);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* rewrite.h -- the steps of the two passes in pass-rewrite.cc.  Those that
   change the CFG leave dominators and virtual operands for the caller to
   update.  */

#ifndef MEMPROF_GIMPLE_REWRITE_REWRITE_H
#define MEMPROF_GIMPLE_REWRITE_REWRITE_H

#include "gimple/support/gcc-common.h"

#include "plugin/clone/placement.h"

/* Give the calls in FN that set marks their planned arguments.  Remove the
   pairs that then do nothing, and the regions that were given no hint.  Return
   whether FN has changed.  */
extern bool remove_unused_wrappers (function *fn);

/* Remove CALL, and let 0 stand for its result.  */
extern void remove_call (gcall *call);

/* Have CALL run only if the process has the bundled allocator or the profiler.
   Return the copy of it that runs otherwise.  */
extern gcall *guard_call (gcall *call);

/* Put before CALL statements that load the thread's marks, from the objects'
   OWN word or the allocator's.  Return the SSA name that has them.  */
extern tree load_marks (gcall *call, bool own);

/* If CALL keeps the thread's marks or closes a hint region, make it work with
   or without the allocator.  Return whether it does.  */
extern bool expand_thread_state_call (gcall *call);

/* Set CALLS, for each heap, to a copy of CALL that runs if the tree of
   PLACEMENT chooses that heap, or to NULL if it never does.  CALL itself is
   one of them.  */
extern void expand_decision_tree (gcall *call, const mp_placement &placement,
                                  gcall *calls[MP_HEAPS]);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remove-wrappers.h -- remove the marks and hint regions that the plan has no
 * use for.  */
#ifndef MEMPROF_GIMPLE_REWRITE_REMOVE_WRAPPERS_H
#define MEMPROF_GIMPLE_REWRITE_REMOVE_WRAPPERS_H

#include "gimple/support/gcc-common.h"

/* Give the calls in FN that set or save marks their planned arguments.  Remove
   the pairs that then do nothing, and the regions that were given no hint.
   Return whether FN has changed.  */
extern bool remove_unused_wrappers (function *fn);

/* Remove CALL, and let 0 stand for its result.  */
extern void remove_call (gcall *call);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match.h -- the steps of the match pass.  */

#ifndef MEMPROF_GIMPLE_MATCH_MATCH_H
#define MEMPROF_GIMPLE_MATCH_MATCH_H

#include "gimple/support/gcc-common.h"
#include "plugin/source/known-allocators.h"

/* Return the most alignment in bytes that the result of CALL, a call of
   ALLOCATOR in FUNCTION, can need; or 0 if that is not known, or the options
   say not to use it.  */
extern unsigned needed_alignment (gcall *call, tree function,
                                  const mp_allocation_function *allocator);

/* If CALL goes through a pointer with the type of malloc, calloc or realloc,
   return a declaration of that function.  Otherwise return NULL_TREE.  */
extern tree guess_allocation_function (gcall *call);

/* Have a direct call of DECL run in the place of the indirect CALL whenever
   that is its target.  Return the direct call.  */
extern gcall *promote_allocation (gcall *call, tree decl);

/* Set *CALLS to those in FN after which the thread's marks may not be FN's. */
extern void find_nonlocal_returns (function *fn, vec<gcall *> *calls);

/* Have the current function restore its marks after each of those CALLS.    */
extern void restore_marks_after (const vec<gcall *> &calls);

#endif

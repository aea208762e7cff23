/* SPDX-License-Identifier: GPL-3.0-or-later */
/* allocation-calls.h -- what the code around an allocation says about it.  */
#ifndef MEMPROF_GIMPLE_MATCH_ALLOCATION_CALLS_H
#define MEMPROF_GIMPLE_MATCH_ALLOCATION_CALLS_H

#include "gimple/support/gcc-common.h"
#include "plugin/source/known-allocators.h"

/* Return the most alignment in bytes that the result of CALL, a call of
   ALLOCATOR, can need; or 0 if that is not known.  */
extern unsigned needed_alignment (gcall *call,
                                  const mp_allocation_function *allocator);

/* If CALL goes through a pointer with the type of malloc, calloc or realloc,
   return a declaration of that function.  Otherwise return NULL_TREE.  */
extern tree guess_allocation_function (gcall *call);

/* Have a direct call of DECL run in the place of the indirect CALL whenever
   that is its target.  Return the direct call.  */
extern gcall *promote_allocation (gcall *call, tree decl);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tail-calls.h -- find tail calls, and duplicate calls.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_TAIL_CALLS_H
#define MEMPROF_GIMPLE_SUPPORT_TAIL_CALLS_H

#include "gimple/support/gcc-common.h"

/* What lies between a call and the return of its function.  */
enum tail_position
{
  /* Nothing but copies.  */
  IN_TAIL,
  /* Computations in registers, which tailr may move before the call.  */
  BEFORE_ARITHMETIC,
  NOT_IN_TAIL
};

/* Return the position in FN of the call at ITERATOR.  */
extern tail_position find_tail_position (function *fn,
                                         gimple_stmt_iterator iterator);

/* These three leave dominators and virtual operands for the caller to update.

   Give CALL a block of its own, and return the edge into it.  */
extern edge isolate_call (gcall *call);

/* Return a copy of the isolated CALL, in a block that has the same successors
   and no predecessor yet.  */
extern gcall *copy_isolated_call (gcall *call);

/* Have a copy of CALL run in its place if VALUE equals CONSTANT, which has
   PROBABILITY, and return the copy.  */
extern gcall *duplicate_call (gcall *call, tree value, tree constant,
                              profile_probability probability);

#endif

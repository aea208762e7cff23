/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-stack.h -- read a call's inline stack.  */
#ifndef MEMPROF_GIMPLE_SOURCE_INLINE_STACK_H
#define MEMPROF_GIMPLE_SOURCE_INLINE_STACK_H

#include "gimple/support/gcc-common.h"

#include "plugin/source/inline-stack.h"

/* A location in the source of a function.  */
struct inlined_scope
{
  tree function;
  location_t location;
};

/* Set *SCOPES to where LOCATION in the function DECL is at each level of
   inlining, innermost first.  */
extern void list_inlined_scopes (tree decl, location_t location,
                                 vec<inlined_scope> *scopes);

/* Set *STACK to the inline stack of LOCATION in the function DECL.  */
extern void read_inline_stack (tree decl, location_t location,
                               mp_inline_stack *stack);

#endif

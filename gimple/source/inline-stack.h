/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-stack.h -- read a call's inline stack.  */
#ifndef MEMPROF_GIMPLE_SOURCE_INLINE_STACK_H
#define MEMPROF_GIMPLE_SOURCE_INLINE_STACK_H

#include "gimple/support/gcc-common.h"

#include "plugin/source/inline-stack.h"

/* Set *STACK to the inline stack of LOCATION in the function DECL.  */
extern void read_inline_stack (tree decl, location_t location,
                               mp_inline_stack *stack);

#endif

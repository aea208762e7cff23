/* SPDX-License-Identifier: GPL-3.0-or-later */
/* counter-asm.h -- what the targets need to update the sampling counter.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_COUNTER_ASM_H
#define MEMPROF_GIMPLE_INSTRUMENT_COUNTER_ASM_H

#include "gimple/support/gcc-common.h"

/* Add to the OPERANDS of an asm the VALUE with CONSTRAINT.  */
extern void add_operand (vec<tree, va_gc> **operands, const char *constraint,
                         tree value);

/* Return an asm with TEXT that changes COUNTER, its operand 0.  Operands 2
   and 3 are WEIGHT and BYTE, each after its constraint.  */
extern gimple *build_counter_asm (const char *text, tree counter,
                                  const char *weight_constraint, tree weight,
                                  const char *byte_constraint, tree byte);

/* Return the address of the memory REFERENCE, which STATEMENTS compute.  */
extern tree compute_address (tree reference, gimple_seq *statements);

#endif

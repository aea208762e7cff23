/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-asm.h -- find the functions whose asm defines a symbol.  */
#ifndef MEMPROF_GIMPLE_MATCH_INLINE_ASM_H
#define MEMPROF_GIMPLE_MATCH_INLINE_ASM_H

#include "gimple/support/gcc-common.h"

/* Note whether NODE has an asm that may be assembled only once.  */
extern void mark_asm_symbols (cgraph_node *node);

/* Add to NODES those whose clones might repeat such an asm.  */
extern void find_asm_symbols (hash_set<cgraph_node *> *nodes);

#endif

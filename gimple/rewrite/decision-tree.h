/* SPDX-License-Identifier: GPL-3.0-or-later */
/* decision-tree.h -- branch on the thread's marks before an allocation.  */
#ifndef MEMPROF_GIMPLE_REWRITE_DECISION_TREE_H
#define MEMPROF_GIMPLE_REWRITE_DECISION_TREE_H

#include "gimple/support/gcc-common.h"

#include "plugin/clone/placement.h"

/* Set CALLS, for each heap, to a copy of CALL that runs if the tree of
   PLACEMENT chooses that heap, or to NULL if it never does.  CALL itself is
   one of them.  Dominators and virtual operands are left for the caller to
   update.  */
extern void expand_decision_tree (gcall *call, const mp_placement &placement,
                                  gcall *calls[MP_HEAPS]);

#endif

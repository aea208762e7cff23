/* SPDX-License-Identifier: GPL-3.0-or-later */
/* groups.h -- arrange the contexts of a listing by group.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_GROUPS_H
#define MEMPROF_TOOLS_EXPLAIN_GROUPS_H

#include "tools/support/profile-view.h"

/* Contexts with one allocation site and one heap.  Under the groups rule they
   also reach one leaf of the site's decision tree.  */
struct group
{
  /* The contexts, in the order of the view.  */
  rows rows;
  /* The sum of their sort keys.  */
  double key;
};

typedef MP_VEC (struct group) groups;

/* Return the rows of VIEW as groups, the greatest key first.  */
extern groups group_rows (struct profile_view *view);
extern void release_groups (groups *list);

/* Follow the decision tree for CONTEXT of VIEW, and return the leaf, or
   MP_NONE if there is no tree.  Set *PRESENT to the frames of the marks that
   the tree found on the stack.  */
extern uint32_t find_leaf (struct profile_view *view, uint32_t context,
                           mp_indices *present);

#endif

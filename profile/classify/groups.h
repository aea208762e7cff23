/* SPDX-License-Identifier: GPL-3.0-or-later */
/* groups.h -- learn the groups rule.  */

#ifndef MEMPROF_PROFILE_CLASSIFY_GROUPS_H
#define MEMPROF_PROFILE_CLASSIFY_GROUPS_H

#include "profile/classify/labels.h"
#include "profile/classify/learning/forest.h"

/* A groups rule, as the tables of a profile have it.  */
struct mp_groups
{
  /* The frame of each mark, in ascending order.  */
  mp_indices marks;
  /* The trees, sorted by frame.  */
  MP_VEC (struct mp_frame_rule) rules;
  /* Their nodes, each tree in preorder.  */
  MP_VEC (struct mp_rule_node) nodes;
  /* As in mp_totals.  */
  uint64_t charged_accesses, placed_bytes;
  bool has_regions;
};

/* Fill the empty GROUPS with the rule for TRAINING, and set the heap and the
   reason of each of its contexts.  */
extern void mp_learn_groups (struct mp_training *training,
                             struct mp_groups *groups);

/* Free the memory of GROUPS.  */
extern void mp_groups_release (struct mp_groups *groups);

/* The two steps of learning.  Each grows FOREST and gives heaps to leaves.
   The first separates the idle groups of WHOLE, whose contexts are labelled,
   and returns the fewest idle bytes that were worth a group.  */
extern uint64_t mp_place_idle_groups (struct mp_forest *forest,
                                      const struct mp_whole_heap *whole);
extern void mp_place_busy_groups (struct mp_forest *forest);

#endif

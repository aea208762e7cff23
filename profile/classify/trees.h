/* SPDX-License-Identifier: GPL-3.0-or-later */
/* trees.h -- grow the decision trees of the groups rule.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_TREES_H
#define MEMPROF_PROFILE_CLASSIFY_TREES_H

#include "profile/classify/samples.h"

/* A way to split a leaf.  */
struct mp_split
{
  /* The frame to test for.  */
  uint32_t frame;
  /* The information gain, less the discounts for a poor mark.  */
  double gain;
};

/* A node of a tree that is being grown.  */
struct mp_tree_node
{
  /* The index of the tree's site, which is also that of its root.  */
  uint32_t site;
  /* The frame that it tests for, or MP_NONE in a leaf.  */
  uint32_t frame;
  /* Its children, which come after it.  */
  uint32_t absent, present;
  /* The sums over the samples that may reach it.  */
  struct mp_usage usage;
  /* In a leaf that is worth splitting, those samples and its best splits.  */
  mp_indices samples;
  MP_VEC (struct mp_split) splits;
  /* In a leaf of a finished tree, its mp_heap.  */
  uint32_t heap;
};

/* A tree for each site.  */
struct mp_forest
{
  /* The nodes of all trees, the roots first.  */
  MP_VEC (struct mp_tree_node) nodes;
};

/* Set *MARKS to at most MP_MAX_MARKS frames that separate the SAMPLES by their
   labels, the most useful first.  TRAITS describes the frames.  */
extern void mp_choose_marks (const struct mp_samples *samples,
                             const struct mp_frame_traits *traits,
                             mp_indices *marks);

/* Fill FOREST with finished trees for SAMPLES, whose features are all marks.
   TRAITS describes the frames.  */
extern void mp_grow_forest (const struct mp_samples *samples,
                            const struct mp_frame_traits *traits,
                            struct mp_forest *forest);

/* Return what the placement by FOREST, the trees for SAMPLES, is worth: the
   idle bytes that it places, less penalties for the other bytes.  */
extern double mp_forest_value (const struct mp_forest *forest,
                               const struct mp_samples *samples);

/* Free the memory of FOREST.  */
extern void mp_forest_release (struct mp_forest *forest);

#endif

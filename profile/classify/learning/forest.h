/* SPDX-License-Identifier: GPL-3.0-or-later */
/* forest.h -- grow a decision tree for each allocation site.

   A tree tests which marked calls are on the stack.  All trees grow together,
   since they share the marks.  The caller says what they are to separate,
   gives heaps to some leaves, and may then grow the others for another
   purpose.  */

#ifndef MEMPROF_PROFILE_CLASSIFY_LEARNING_FOREST_H
#define MEMPROF_PROFILE_CLASSIFY_LEARNING_FOREST_H

#include "profile/classify/learning/training.h"

#define MP_MAX_LABELS 7

/* A context, as the learner is to see it.  */
struct mp_example
{
  /* With a weight of 0 it is left out.  */
  double weight;
  /* Callers that training did not see should go with label 0.  */
  uint8_t label;
  /* Only examples of one stratum are worth separating.  */
  uint8_t stratum;
  /* Whether it has label 0 and counts on both sides of a mark that it lacks,
     since its stack was truncated.  */
  bool truncated;
};

/* What the trees are grown for.  Gains are those of entropy times weight.  */
struct mp_objective
{
  /* One for each context.  */
  const struct mp_example *examples;
  /* A leaf is split only if its labels other than 0 have this weight.  */
  double min_weight;
  /* The gain that a test needs, and that a new mark needs beyond its cost.  */
  double min_test_gain, min_mark_gain;
  /* What a mark costs for each execution, and at most.  */
  double execution_cost, max_mark_cost;
  /* The most tests that are added to one tree.  */
  unsigned max_tests;
};

/* A way to split a leaf.  */
struct mp_split
{
  uint32_t frame;
  double gain;
};

struct mp_tree_node
{
  /* The index of its tree's root.  */
  uint32_t root;
  /* The frame that it tests for, or MP_NONE in a leaf; and its children.  */
  uint32_t frame, absent, present;
  /* Its contexts, as a range of the forest's order.  */
  struct mp_span contexts;
  /* The truncated contexts of other leaves that may have its marks too.  */
  mp_indices strays;
  /* In a leaf, its mp_heap.  Only a leaf with the default heap is split.  */
  uint32_t heap;
  /* Whether the leaf must be neither split nor joined with another.  */
  bool fixed;
  /* The splits of a leaf, while the forest grows.  */
  MP_VEC (struct mp_split) splits;
};

struct mp_forest
{
  struct mp_training *training;
  struct mp_frame_traits *traits;
  /* The roots come first, in the order of their sites.  */
  MP_VEC (struct mp_tree_node) nodes;
  uint32_t roots;
  /* The contexts of all trees.  */
  mp_indices order;
  /* For each context, the distinct frames of its callers in FEATURES.  */
  size_t *first_features;
  mp_indices features;
  /* The frames that the trees test for, in the order of their choice.  */
  mp_indices marks;
};

/* Give FOREST a single leaf for each site of TRAINING, and free it.  */
extern void mp_forest_init (struct mp_forest *forest,
                            struct mp_training *training);
extern void mp_forest_release (struct mp_forest *forest);

/* Choose more marks for FOREST and split its leaves, to meet OBJECTIVE.  */
extern void mp_grow_forest (struct mp_forest *forest,
                            const struct mp_objective *objective);

/* Return what a mark at FRAME of FOREST costs under OBJECTIVE.  */
extern double mp_mark_cost (const struct mp_forest *forest,
                            const struct mp_objective *objective,
                            uint32_t frame);

/* Set *LEAVES to those of FOREST.  */
extern void mp_list_leaves (const struct mp_forest *forest,
                            mp_indices *leaves);

/* Replace by a leaf each part of the subtree INDEX of FOREST whose leaves all
   have one heap.  Return the number of tests that remain.  */
extern uint32_t mp_prune_tree (struct mp_forest *forest, uint32_t index);

/* Prune all trees of FOREST, and drop the marks that none tests any more.  */
extern void mp_prune_forest (struct mp_forest *forest);

/* Return the Ith context of NODE in FOREST.  */

static inline struct mp_context *
mp_node_context (const struct mp_forest *forest,
                 const struct mp_tree_node *node, uint32_t i)
{
  return &forest->training
              ->contexts[forest->order.at[node->contexts.first + i]];
}

#endif

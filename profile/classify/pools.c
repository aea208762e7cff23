/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pools.c -- give the busy groups of a groups rule their pools.

   A pool pays in two ways.  Blocks that are walked together become neighbours,
   and blocks that die together leave whole chunks free, which are then handed
   out in address order again.  Both need blocks of like lifetime and use to be
   kept from the others.

   1) Each site that allocates many small blocks is a candidate, with the
   leaves that its tree has left in the default heap.

   2) Each context gets a label, from its lifetime and its access density.
   Leaves are split greedily by the mark that best separates the labels, and as
   long as that gains more than the mark costs.  Only blocks of one size class
   can become neighbours, so the gain is counted within each class.

   3) The leaves with the most live bytes get a pool each, and the rest share
   two.

   4) The rule is written again, without the tests that decide nothing.  */
#include "profile/classify/pools.h"
#include "profile/classify/learning/entropy.h"

enum
{
  /* With fewer small blocks, a program cannot win back the pools' memory.  */
  MIN_ALLOCATIONS = 10000,
  /* A site needs one in this many of them.  */
  SITE_SHARE = 4096,
  /* A split must separate one in this many of them; with a new mark, one in
     the second number.  */
  SPLIT_SHARE = 1024,
  MARK_SHARE = 128,
  /* A pool of its own takes this many live bytes, and this share of all.  */
  MIN_OWN_BYTES = 64 * 1024,
  OWN_SHARE = 128,
  /* The most marks that are added, and tests that are added to one tree.  */
  MAX_NEW_MARKS = 16,
  MAX_NEW_TESTS = 16,
  SIZE_CLASS_BYTES = 16
};

/* The shares of the run that divide short, medium and long lives.  */
#define SHORT_LIFE 0.01
#define LONG_LIFE 0.25

/* What one execution of a mark costs, in the units of a split's gain.  */
#define EXECUTION_COST 0.5

/* The factor on the gain of a mark in a recursion cycle.  */
#define RECURSION_DISCOUNT 0.5

enum label
{
  SHORT_LIVED,
  MEDIUM_SPARSE,
  MEDIUM_DENSE,
  LONG_SPARSE,
  LONG_DENSE,
  LABELS
};

/* The allocations with each label.  */
struct counts
{
  double of[LABELS];
};

/* A way to split a leaf, and the entropy that it removes.  */
struct split
{
  uint32_t frame;
  double gain;
};

struct node
{
  /* The index of its tree.  */
  uint32_t tree;
  /* The frame that it tests for, or MP_NONE in a leaf; and its children.  */
  uint32_t frame, absent, present;
  /* In a leaf, its mp_heap and the bytes that it places.  */
  uint32_t heap;
  uint64_t bytes;
  /* In a leaf that may get a pool, its contexts in the order of their size
     classes, their live bytes, and its splits.  */
  mp_indices contexts;
  double live_bytes;
  MP_VEC (struct split) splits;
};

struct tree
{
  /* The frame of its site, its root, and the tests that were added.  */
  uint32_t frame, root, new_tests;
};

struct learner
{
  struct mp_training *training;
  struct mp_frame_traits *traits;
  MP_VEC (struct tree) trees;
  MP_VEC (struct node) nodes;
  /* For each frame, whether it is a mark.  */
  bool *marked;
  /* Sums over the contexts that may get a pool.  */
  double allocations, live_bytes;
  /* The accesses for each live byte, over those that are not short-lived.  */
  double density;
};

/* Return the mean of the bytes that CONTEXT has live.  */

static double
live_bytes (const struct mp_context *context)
{
  return (double) context->counters[MP_LOGICAL_WEIGHTED_BYTES]
         / MP_WEIGHTED_BYTES_SCALE;
}

/* Return the share of the run for which the blocks of CONTEXT live.  */

static double
lifetime (const struct mp_context *context)
{
  return live_bytes (context) / ((double) context->counters[MP_BYTES] + 1);
}

/* Return the size class of the mean block of CONTEXT, which has some.  */

static uint64_t
size_class (const struct mp_context *context)
{
  uint64_t size = context->counters[MP_BYTES] / context->counters[MP_COUNT];
  return size ? (size - 1) / SIZE_CLASS_BYTES : 0;
}

/* Return whether CONTEXT, one of LEARNER's, may get a pool.  */

static bool
is_candidate (const struct learner *learner, const struct mp_context *context)
{
  uint32_t frame = learner->training->stacks[context->stack].frame;
  /* A hint region would lend its pool to the callbacks of its call.  */
  return context->heap == MP_DEFAULT_HEAP && context->counters[MP_COUNT]
         && size_class (context) < MP_MAX_POOLED_BYTES / SIZE_CLASS_BYTES
         && frame >= MP_PSEUDO_FRAMES && !learner->traits[frame].outer;
}

/* Return the label of CONTEXT for LEARNER.  */

static enum label
label_of (const struct learner *learner, const struct mp_context *context)
{
  if (lifetime (context) < SHORT_LIFE)
    return SHORT_LIVED;
  bool dense = (double) context->counters[MP_ACCESSES]
               > learner->density * live_bytes (context);
  if (lifetime (context) < LONG_LIFE)
    return dense ? MEDIUM_DENSE : MEDIUM_SPARSE;
  return dense ? LONG_DENSE : LONG_SPARSE;
}

/* Set the sums in LEARNER.  */

static void
sum_candidates (struct learner *learner)
{
  double accesses = 0;
  for (uint32_t i = 0; i < learner->training->context_count; i++)
    {
      const struct mp_context *context = &learner->training->contexts[i];
      if (!is_candidate (learner, context))
        continue;
      learner->allocations += (double) context->counters[MP_COUNT];
      learner->live_bytes += live_bytes (context);
      if (lifetime (context) >= SHORT_LIFE)
        accesses += (double) context->counters[MP_ACCESSES];
    }
  learner->density = accesses / (learner->live_bytes + 1);
}

/* Return whether FRAME is among the callers of the context INDEX of TRAINING.
 */

static bool
has_caller (const struct mp_training *training, uint32_t index, uint32_t frame)
{
  uint32_t stack = training->stacks[training->contexts[index].stack].caller;
  while (stack != MP_NONE && training->stacks[stack].frame != frame)
    stack = training->stacks[stack].caller;
  return stack != MP_NONE;
}

/* Move the contexts of the inner node INDEX of LEARNER down to its leaves.  */

static void
distribute (struct learner *learner, uint32_t index)
{
  struct node *node = &learner->nodes.at[index];
  if (node->frame == MP_NONE)
    {
      /* A truncated context can reach a leaf whose heap it does not have.  */
      if (node->heap != MP_DEFAULT_HEAP)
        MP_RELEASE (node->contexts);
      return;
    }
  for (size_t i = 0; i < node->contexts.length; i++)
    {
      uint32_t context = node->contexts.at[i];
      uint32_t child = has_caller (learner->training, context, node->frame)
                           ? node->present
                           : node->absent;
      MP_PUSH (learner->nodes.at[child].contexts, context);
    }
  MP_RELEASE (node->contexts);
  distribute (learner, node->absent);
  distribute (learner, node->present);
}

/* Add an empty leaf to the tree TREE of LEARNER, and return its index.  */

static uint32_t
add_leaf (struct learner *learner, uint32_t tree)
{
  MP_PUSH (learner->nodes, (struct node){ .tree = tree, .frame = MP_NONE });
  return learner->nodes.length - 1;
}

/* Copy the subtree INDEX of GROUPS to LEARNER's tree TREE.  Return its index
   there.  */

static uint32_t
import_subtree (struct learner *learner, const struct mp_groups *groups,
                uint32_t tree, uint32_t index)
{
  const struct mp_rule_node *from = &groups->nodes.at[index];
  uint32_t result = add_leaf (learner, tree);
  struct node node = learner->nodes.at[result];
  node.heap = from->heap;
  node.bytes = from->bytes;
  if (from->mark != MP_NONE)
    {
      node.frame = groups->marks.at[from->mark];
      node.absent = import_subtree (learner, groups, tree, from->absent);
      node.present = import_subtree (learner, groups, tree, from->present);
      learner->marked[node.frame] = true;
    }
  learner->nodes.at[result] = node;
  return result;
}

/* Order the contexts of the training DATA whose indices are at LEFT and RIGHT
   by their size classes.  */

static int
compare_size_classes (const void *left, const void *right, void *data)
{
  const struct mp_training *training = data;
  uint32_t i = *(const uint32_t *) left;
  uint32_t j = *(const uint32_t *) right;
  int order = MP_COMPARE (size_class (&training->contexts[i]),
                          size_class (&training->contexts[j]));
  return order ? order : MP_COMPARE (i, j);
}

/* Give LEARNER a tree for each site that has one in GROUPS or is a candidate.
 */

static void
import_trees (struct learner *learner, const struct mp_groups *groups)
{
  struct mp_training *training = learner->training;
  const struct mp_frame_rule *rule = groups->rules.at;
  for (uint32_t first = 0, end = 0; first < training->context_count;
       first = end)
    {
      uint32_t frame = training->stacks[training->contexts[first].stack].frame;
      mp_indices contexts = { 0 };
      double allocations = 0;
      for (; end < training->context_count
             && training->stacks[training->contexts[end].stack].frame == frame;
           end++)
        if (is_candidate (learner, &training->contexts[end]))
          {
            MP_PUSH (contexts, end);
            allocations += (double) training->contexts[end].counters[MP_COUNT];
          }
      if (allocations * SITE_SHARE < learner->allocations)
        MP_RELEASE (contexts);
      bool has_rule = rule < groups->rules.at + groups->rules.length
                      && rule->frame == frame;
      if (!has_rule && !contexts.length)
        continue;

      uint32_t tree = learner->trees.length;
      uint32_t root
          = has_rule ? import_subtree (learner, groups, tree, rule++->root)
                     : add_leaf (learner, tree);
      MP_PUSH (learner->trees, (struct tree){ frame, root, 0 });
      if (contexts.length)
        qsort_r (contexts.at, contexts.length, sizeof *contexts.at,
                 compare_size_classes, training);
      learner->nodes.at[root].contexts = contexts;
      distribute (learner, root);
    }
}

/* For each frame, the sums while the splits of a leaf are being found.  */
struct tally
{
  /* The allocations under the frame in the current size class.  */
  struct counts counts;
  /* The gain in the size classes so far.  */
  double gain;
  /* One more than the last context, and than the last size class, that had the
     frame.  */
  uint32_t context, size_class;
};

/* Add to the gains in TALLIES those of the COUNT CONTEXTS of LEARNER, which
   have one size class.  */

static void
tally_size_class (const struct learner *learner, const uint32_t *contexts,
                  size_t count, struct tally *tallies)
{
  const struct mp_training *training = learner->training;
  struct counts all = { 0 };
  mp_indices frames = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      const struct mp_context *context = &training->contexts[contexts[i]];
      enum label label = label_of (learner, context);
      uint32_t class = size_class (context) + 1;
      all.of[label] += (double) context->counters[MP_COUNT];
      for (uint32_t stack = training->stacks[context->stack].caller;
           stack != MP_NONE; stack = training->stacks[stack].caller)
        {
          uint32_t frame = training->stacks[stack].frame;
          struct tally *tally = &tallies[frame];
          if (frame < MP_PSEUDO_FRAMES || tally->context == contexts[i] + 1)
            continue;
          if (tally->size_class != class)
            MP_PUSH (frames, frame);
          tally->context = contexts[i] + 1;
          tally->size_class = class;
          tally->counts.of[label] += (double) context->counters[MP_COUNT];
        }
    }

  double before = mp_entropy (all.of, LABELS);
  for (size_t i = 0; i < frames.length; i++)
    {
      struct tally *tally = &tallies[frames.at[i]];
      struct counts absent;
      for (int label = 0; label < LABELS; label++)
        absent.of[label] = all.of[label] - tally->counts.of[label];
      tally->gain += before - mp_entropy (tally->counts.of, LABELS)
                     - mp_entropy (absent.of, LABELS);
      tally->counts = (struct counts){ 0 };
    }
  MP_RELEASE (frames);
}

/* Find the splits of the node INDEX of LEARNER that are worth a test.  */

static void
find_splits (struct learner *learner, uint32_t index)
{
  const struct mp_training *training = learner->training;
  struct node *leaf = &learner->nodes.at[index];
  const uint32_t *contexts = leaf->contexts.at;
  if (leaf->contexts.length < 2)
    return;
  struct tally *tallies = XCNEWVEC (struct tally, training->frame_count);
  for (size_t first = 0, end = 0; first < leaf->contexts.length; first = end)
    {
      while (end < leaf->contexts.length
             && size_class (&training->contexts[contexts[end]])
                    == size_class (&training->contexts[contexts[first]]))
        end++;
      tally_size_class (learner, contexts + first, end - first, tallies);
    }
  for (uint32_t frame = 0; frame < training->frame_count; frame++)
    {
      double gain = tallies[frame].gain;
      if (learner->traits[frame].recursive)
        gain *= RECURSION_DISCOUNT;
      if (gain * SPLIT_SHARE >= learner->allocations)
        MP_PUSH (leaf->splits, (struct split){ frame, gain });
    }
  free (tallies);
}

/* Return the best split of the node INDEX of LEARNER by a mark.  It has no
   frame if there is none.  */

static struct split
best_marked_split (const struct learner *learner, uint32_t index)
{
  const struct node *node = &learner->nodes.at[index];
  struct split best = { MP_NONE, 0 };
  for (size_t i = 0; i < node->splits.length; i++)
    if (learner->marked[node->splits.at[i].frame]
        && node->splits.at[i].gain > best.gain)
      best = node->splits.at[i];
  return best;
}

/* Split the leaves of LEARNER by its marks, as far as that gains.  */

static void
split_leaves (struct learner *learner)
{
  for (size_t i = 0; i < learner->nodes.length; i++)
    {
      uint32_t tree = learner->nodes.at[i].tree;
      uint32_t frame = best_marked_split (learner, i).frame;
      if (frame == MP_NONE
          || learner->trees.at[tree].new_tests == MAX_NEW_TESTS)
        continue;
      learner->trees.at[tree].new_tests++;
      uint32_t absent = add_leaf (learner, tree);
      uint32_t present = add_leaf (learner, tree);
      struct node *node = &learner->nodes.at[i];
      MP_RELEASE (node->splits);
      node->frame = frame;
      node->absent = absent;
      node->present = present;
      distribute (learner, i);
      find_splits (learner, absent);
      find_splits (learner, present);
    }
}

/* Return the frame whose gain as a mark of LEARNER most exceeds its cost, or
   MP_NONE.  */

static uint32_t
next_mark (const struct learner *learner)
{
  uint32_t frame_count = learner->training->frame_count;
  double *gains = XCNEWVEC (double, frame_count);
  for (size_t i = 0; i < learner->nodes.length; i++)
    {
      const struct node *node = &learner->nodes.at[i];
      if (learner->trees.at[node->tree].new_tests < MAX_NEW_TESTS)
        for (size_t j = 0; j < node->splits.length; j++)
          gains[node->splits.at[j].frame] += node->splits.at[j].gain;
    }
  struct split best = { MP_NONE, learner->allocations / MARK_SHARE };
  for (uint32_t frame = 0; frame < frame_count; frame++)
    {
      double gain
          = gains[frame]
            - EXECUTION_COST * (double) learner->traits[frame].executions;
      if (gain > best.gain)
        best = (struct split){ frame, gain };
    }
  free (gains);
  return best.frame;
}

/* Grow the trees of LEARNER, with at most ROOM new marks.  */

static void
grow_trees (struct learner *learner, size_t room)
{
  for (size_t i = 0; i < learner->nodes.length; i++)
    find_splits (learner, i);
  split_leaves (learner);
  for (uint32_t mark; room && (mark = next_mark (learner)) != MP_NONE; room--)
    {
      learner->marked[mark] = true;
      split_leaves (learner);
    }
}

/* Give the leaf NODE of LEARNER the shared pool that suits most of its blocks,
   and sum its bytes.  */

static void
share_pool (const struct learner *learner, struct node *node)
{
  double short_lived = 0;
  double others = 0;
  for (size_t i = 0; i < node->contexts.length; i++)
    {
      const struct mp_context *context
          = &learner->training->contexts[node->contexts.at[i]];
      *(label_of (learner, context) == SHORT_LIVED ? &short_lived : &others)
          += (double) context->counters[MP_COUNT];
      node->live_bytes += live_bytes (context);
      node->bytes
          = mp_saturating_add (node->bytes, context->counters[MP_BYTES]);
    }
  node->heap = short_lived > others ? MP_SHORT_LIVED_POOL : MP_LONG_LIVED_POOL;
}

/* Give a pool to each leaf of LEARNER that has contexts.  */

static void
assign_pools (struct learner *learner)
{
  struct node *end = learner->nodes.at + learner->nodes.length;
  for (struct node *node = learner->nodes.at; node < end; node++)
    if (node->contexts.length)
      share_pool (learner, node);
  for (uint32_t pool = MP_FIRST_OWN_POOL; mp_is_busy_pool (pool); pool++)
    {
      struct node *largest = NULL;
      for (struct node *node = learner->nodes.at; node < end; node++)
        if (node->heap < MP_FIRST_OWN_POOL && node->live_bytes >= MIN_OWN_BYTES
            && node->live_bytes * OWN_SHARE >= learner->live_bytes
            && (!largest || node->live_bytes > largest->live_bytes))
          largest = node;
      if (largest)
        largest->heap = pool;
    }
}

/* Set the heaps of the contexts in LEARNER's leaves, and note in GROUPS if any
   needs a hint region.  */

static void
place_contexts (const struct learner *learner, struct mp_groups *groups)
{
  for (size_t i = 0; i < learner->nodes.length; i++)
    {
      const struct node *node = &learner->nodes.at[i];
      for (size_t j = 0; j < node->contexts.length; j++)
        {
          struct mp_context *context
              = &learner->training->contexts[node->contexts.at[j]];
          context->heap = node->heap;
          groups->has_regions |= (context->flags & MP_CONTEXT_IN_CALLEE) != 0;
        }
    }
}

/* Sum the bytes of the subtree INDEX of LEARNER, make a leaf of each part with
   one heap, and note which marks are left.  */

static void
prune (struct learner *learner, uint32_t index)
{
  struct node *node = &learner->nodes.at[index];
  if (node->frame == MP_NONE)
    return;
  const struct node *absent = &learner->nodes.at[node->absent];
  const struct node *present = &learner->nodes.at[node->present];
  prune (learner, node->absent);
  prune (learner, node->present);
  node->bytes = mp_saturating_add (absent->bytes, present->bytes);
  if (absent->frame == MP_NONE && present->frame == MP_NONE
      && absent->heap == present->heap)
    {
      node->frame = MP_NONE;
      node->heap = absent->heap;
    }
  else
    learner->marked[node->frame] = true;
}

/* Append the subtree INDEX of LEARNER to the nodes of GROUPS, which has its
   marks.  Return its index there.  */

static uint32_t
export_subtree (const struct learner *learner, uint32_t index,
                struct mp_groups *groups)
{
  const struct node *node = &learner->nodes.at[index];
  struct mp_rule_node copy
      = { MP_NONE, MP_NONE, MP_NONE, node->heap, node->bytes };
  uint32_t result = groups->nodes.length;
  MP_PUSH (groups->nodes, copy);
  if (node->frame == MP_NONE)
    return result;
  for (copy.mark = 0; groups->marks.at[copy.mark] != node->frame;)
    copy.mark++;
  copy.absent = export_subtree (learner, node->absent, groups);
  copy.present = export_subtree (learner, node->present, groups);
  groups->nodes.at[result] = copy;
  return result;
}

/* Replace the rule in GROUPS with LEARNER's.  */

static void
export_trees (struct learner *learner, struct mp_groups *groups)
{
  uint32_t frame_count = learner->training->frame_count;
  memset (learner->marked, 0, frame_count * sizeof *learner->marked);
  for (size_t i = 0; i < learner->trees.length; i++)
    prune (learner, learner->trees.at[i].root);
  groups->marks.length = groups->rules.length = groups->nodes.length = 0;
  groups->placed_bytes = 0;
  for (uint32_t frame = 0; frame < frame_count; frame++)
    if (learner->marked[frame])
      MP_PUSH (groups->marks, frame);
  for (size_t i = 0; i < learner->trees.length; i++)
    {
      const struct tree *tree = &learner->trees.at[i];
      const struct node *root = &learner->nodes.at[tree->root];
      if (root->frame == MP_NONE && root->heap == MP_DEFAULT_HEAP)
        continue;
      uint32_t index = export_subtree (learner, tree->root, groups);
      MP_PUSH (groups->rules, (struct mp_frame_rule){ tree->frame, index });
      groups->placed_bytes
          = mp_saturating_add (groups->placed_bytes, root->bytes);
    }
}

void
mp_add_pools (struct mp_training *training, struct mp_groups *groups)
{
  struct learner learner
      = { .training = training,
          .traits = mp_find_frame_traits (training),
          .marked = XCNEWVEC (bool, training->frame_count) };
  sum_candidates (&learner);
  if (learner.allocations >= MIN_ALLOCATIONS)
    {
      size_t room = MP_MAX_MARKS - groups->marks.length;
      import_trees (&learner, groups);
      grow_trees (&learner, room < MAX_NEW_MARKS ? room : MAX_NEW_MARKS);
      assign_pools (&learner);
      place_contexts (&learner, groups);
      export_trees (&learner, groups);
    }
  for (size_t i = 0; i < learner.nodes.length; i++)
    {
      MP_RELEASE (learner.nodes.at[i].contexts);
      MP_RELEASE (learner.nodes.at[i].splits);
    }
  MP_RELEASE (learner.nodes);
  MP_RELEASE (learner.trees);
  free (learner.marked);
  free (learner.traits);
}

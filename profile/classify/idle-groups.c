/* SPDX-License-Identifier: GPL-3.0-or-later */
/* idle-groups.c -- separate the cold and the mostly idle groups from the rest.

   The trees first grow with as many marks as there is any use for.  Then each
   mark in turn, the last chosen first, is dropped unless the idle bytes that
   depend on it are worth its cost.  A truncated context may have any mark
   among the frames that were cut off, so it counts as not idle in every leaf
   that it might reach.  */

#include "profile/classify/groups.h"

#include <float.h>

enum
{
  /* The most tests in a tree while it grows, and after pruning.  */
  MAX_TESTS = 384,
  MAX_FINAL_TESTS = 32,
  /* A group is always worth its code if it has one in this many of the idle
     bytes.  */
  SIGNIFICANT_SHARE = 1024,
  /* The sites that are too small for a tree have at most one in this many of
     the idle bytes together.  */
  NEGLECTED_SHARE = 200,
  /* A mark is kept if it is worth this many bytes for each execution, or one
     in DECISIVE_SHARE of the idle bytes.  */
  BYTES_PER_EXECUTION = 4,
  DECISIVE_SHARE = 32
};

enum label
{
  NOT_IDLE,
  MOSTLY_IDLE,
  COLD
};

struct learner
{
  struct mp_forest *forest;
  const struct mp_whole_heap *whole;
  /* The sums over the contexts that may reach each node.  */
  struct mp_usage *usages;
  /* A group with fewer idle bytes than this is not worth any code.  */
  uint64_t min_bytes;
};

/* Return the sums over the contexts that may reach LEARNER's node INDEX.  */

static struct mp_usage
sum_node (const struct learner *learner, uint32_t index)
{
  const struct mp_forest *forest = learner->forest;
  const struct mp_tree_node *node = &forest->nodes.at[index];
  struct mp_usage sum = { 0 };
  for (uint32_t i = 0; i < node->contexts.count + node->strays.length; i++)
    {
      struct mp_usage usage = mp_context_usage (
          i < node->contexts.count
              ? mp_node_context (forest, node, i)
              : &forest->training
                     ->contexts[node->strays.at[i - node->contexts.count]],
          learner->whole);
      mp_add_usage (&sum, &usage);
    }
  return sum;
}

static int
compare_numbers (const void *left, const void *right)
{
  return MP_COMPARE (*(const uint64_t *) left, *(const uint64_t *) right);
}

/* Return min_bytes for LEARNER, whose trees are single leaves.  */

static uint64_t
choose_min_bytes (const struct learner *learner)
{
  MP_VEC (uint64_t) sizes = { 0 };
  for (uint32_t root = 0; root < learner->forest->roots; root++)
    MP_PUSH (sizes, sum_node (learner, root).idle_bytes);
  MP_SORT (sizes, compare_numbers);
  uint64_t all = learner->whole->usage.idle_bytes;
  uint64_t min_bytes = all / SIGNIFICANT_SHARE + 1;
  uint64_t neglected = 0;
  for (size_t i = 0; i < sizes.length && sizes.at[i] < min_bytes; i++)
    {
      neglected = mp_saturating_add (neglected, sizes.at[i]);
      if (neglected > all / NEGLECTED_SHARE)
        min_bytes = sizes.at[i];
    }
  MP_RELEASE (sizes);
  return min_bytes;
}

/* Return CONTEXT, a part of WHOLE, as an example.  What is not idle weighs by
   its accesses too, so that a small and hot context is worth a test.  */

static struct mp_example
describe (const struct mp_context *context, const struct mp_whole_heap *whole)
{
  struct mp_usage usage = mp_context_usage (context, whole);
  if (usage.idle_bytes)
    return (struct mp_example){
      .weight = (double) usage.bytes,
      .label = usage.cold_bytes && usage.accesses <= whole->budget
                   ? COLD
                   : MOSTLY_IDLE
    };
  double bytes_per_access
      = (double) whole->usage.idle_bytes
        / (MP_DEFAULT_BUDGET * (double) whole->usage.accesses + 1);
  return (struct mp_example){
    .weight
    = (double) usage.bytes + bytes_per_access * (double) usage.accesses,
    .label = NOT_IDLE,
    .truncated = context->flags & MP_CONTEXT_PARTIAL
  };
}

/* Return the heap that LEARNER's node INDEX would have as a leaf, whatever the
   budget.  */

static uint32_t
heap_as_leaf (const struct learner *learner, uint32_t index)
{
  const struct mp_usage *usage = &learner->usages[index];
  return usage->idle_bytes < learner->min_bytes     ? MP_DEFAULT_HEAP
         : mp_group_is_cold (usage, learner->whole) ? MP_COLD_HEAP
         : mp_group_is_mostly_idle (usage, learner->whole)
             ? MP_MOSTLY_IDLE_HEAP
             : MP_DEFAULT_HEAP;
}

/* Return how many idle bytes of LEARNER's subtree INDEX get the heap of their
   label or a colder one, if it had no tests for the frame WITHOUT.  If DROP,
   remove those tests.  */

static double
placed_bytes (struct learner *learner, uint32_t index, uint32_t without,
              bool drop)
{
  struct mp_tree_node *node = &learner->forest->nodes.at[index];
  if (node->frame != MP_NONE && node->frame != without)
    return placed_bytes (learner, node->absent, without, drop)
           + placed_bytes (learner, node->present, without, drop);
  uint32_t heap
      = node->frame == MP_NONE ? node->heap : heap_as_leaf (learner, index);
  const struct mp_usage *usage = &learner->usages[index];
  /* Without the test, a few busy bytes would cost the others the cold
     heap.  */
  if (node->frame != MP_NONE && heap == MP_COLD_HEAP
      && usage->accesses - usage->idle_accesses > learner->whole->budget)
    heap = MP_DEFAULT_HEAP;
  if (drop)
    {
      node->frame = MP_NONE;
      node->heap = heap;
    }
  /* In the mostly idle heap, busy neighbors keep some cold pages in RAM.  */
  return heap == MP_DEFAULT_HEAP
             ? 0
             : (double) usage->idle_bytes
                   - (heap == MP_COLD_HEAP ? 0
                                           : (double) usage->cold_bytes / 4);
}

/* Drop the marks of LEARNER that are not worth their cost under OBJECTIVE.  */

static void
drop_marks (struct learner *learner, const struct mp_objective *objective)
{
  const struct mp_forest *forest = learner->forest;
  for (size_t i = forest->marks.length; i-- > 0;)
    {
      uint32_t mark = forest->marks.at[i];
      double worth = 0;
      for (uint32_t root = 0; root < forest->roots; root++)
        worth += placed_bytes (learner, root, MP_NONE, false)
                 - placed_bytes (learner, root, mark, false);
      if (worth < (double) learner->min_bytes / 2
                      + mp_mark_cost (forest, objective, mark))
        for (uint32_t root = 0; root < forest->roots; root++)
          placed_bytes (learner, root, mark, true);
    }
}

/* Give the default heap to the smallest placed leaves of each tree of LEARNER,
   until it has few enough tests.  */

static void
limit_tests (struct learner *learner)
{
  struct mp_forest *forest = learner->forest;
  mp_indices leaves = { 0 };
  for (uint32_t root = 0; root < forest->roots; root++)
    while (mp_prune_tree (forest, root) > MAX_FINAL_TESTS)
      {
        uint32_t smallest = MP_NONE;
        mp_list_leaves (forest, &leaves);
        for (const uint32_t *leaf = leaves.at;
             leaf < leaves.at + leaves.length; leaf++)
          if (forest->nodes.at[*leaf].root == root
              && forest->nodes.at[*leaf].heap != MP_DEFAULT_HEAP
              && (smallest == MP_NONE
                  || learner->usages[*leaf].idle_bytes
                         < learner->usages[smallest].idle_bytes))
            smallest = *leaf;
        forest->nodes.at[smallest].heap = MP_DEFAULT_HEAP;
      }
  MP_RELEASE (leaves);
}

/* Take the cold heap from those of LEARNER's leaves that do not fit the
   budget.  They stay as they are, so that a larger budget can have them.  */

static void
spend_budget (struct learner *learner)
{
  struct mp_forest *forest = learner->forest;
  mp_indices leaves = { 0 };
  mp_list_leaves (forest, &leaves);
  struct mp_usage *cold = XCNEWVEC (struct mp_usage, leaves.length);
  for (size_t i = 0; i < leaves.length; i++)
    if (forest->nodes.at[leaves.at[i]].heap == MP_COLD_HEAP)
      cold[i] = learner->usages[leaves.at[i]];
  uint64_t *needed = mp_budgets_needed (cold, leaves.length, learner->whole);
  for (size_t i = 0; i < leaves.length; i++)
    {
      struct mp_tree_node *leaf = &forest->nodes.at[leaves.at[i]];
      if (needed[i] == UINT64_MAX || needed[i] <= learner->whole->budget)
        continue;
      leaf->heap = mp_group_is_mostly_idle (&cold[i], learner->whole)
                       ? MP_MOSTLY_IDLE_HEAP
                       : MP_DEFAULT_HEAP;
      leaf->fixed = true;
      for (uint32_t j = 0; j < leaf->contexts.count; j++)
        {
          mp_node_context (forest, leaf, j)->reason = MP_WHY_OVER_BUDGET;
          mp_node_context (forest, leaf, j)->budget_needed = needed[i];
        }
    }
  free (needed);
  free (cold);
  MP_RELEASE (leaves);
}

uint64_t
mp_place_idle_groups (struct mp_forest *forest,
                      const struct mp_whole_heap *whole)
{
  const struct mp_training *training = forest->training;
  struct learner learner = { .forest = forest, .whole = whole };
  learner.min_bytes = choose_min_bytes (&learner);
  struct mp_example *examples
      = XNEWVEC (struct mp_example, training->context_count);
  for (uint32_t i = 0; i < training->context_count; i++)
    examples[i] = describe (&training->contexts[i], whole);
  struct mp_objective objective
      = { .examples = examples,
          .min_weight = (double) learner.min_bytes,
          .min_mark_gain = -DBL_MAX,
          .execution_cost = BYTES_PER_EXECUTION,
          .max_mark_cost = (double) whole->usage.idle_bytes / DECISIVE_SHARE,
          .max_tests = MAX_TESTS };
  mp_grow_forest (forest, &objective);

  learner.usages = XNEWVEC (struct mp_usage, forest->nodes.length);
  for (size_t i = 0; i < forest->nodes.length; i++)
    {
      learner.usages[i] = sum_node (&learner, i);
      if (forest->nodes.at[i].frame == MP_NONE)
        forest->nodes.at[i].heap = heap_as_leaf (&learner, i);
    }
  drop_marks (&learner, &objective);
  limit_tests (&learner);
  spend_budget (&learner);
  mp_prune_forest (forest);
  free (learner.usages);
  free (examples);
  return learner.min_bytes;
}

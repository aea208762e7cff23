/* SPDX-License-Identifier: GPL-3.0-or-later */
/* groups.c -- learn the groups rule.

   labels.c labels each context of the training runs as cold, mostly idle or
   neither.  The bytes of the first two are called idle here.  Another input
   has other contexts: deeper recursion, other shapes of data, new callers.  So
   the labels serve here only to train a classifier that needs less than the
   whole stack.  A few calls are chosen as marks, and each allocation site gets
   a decision tree whose inner nodes ask whether a mark is on the stack, at any
   depth.  The leaves are the groups, and each has a heap.

   1) samples.c reduces each context to the set of its outer frames, and leaves
   out the sites with hardly any idle bytes, and the calls into uninstrumented
   code that calls back.

   2) trees.c chooses the marks greedily.  It grows all trees at once, and each
   round marks the frame that adds the most information gain over all leaves.
   The gain is discounted for a frame that runs often or is in a recursion
   cycle, and for a split that would send unseen callers to the cold side.

   3) The trees are grown again, best split first, now that all marks are
   known.  A leaf gets the cold heap if it is cold as a whole and the budget
   allows, and otherwise the mostly idle heap if it is that.  Subtrees with one
   heap are pruned.

   4) Each mark in turn, the last chosen first, is left out and step 3 is
   repeated.  If little is lost, the mark is dropped.

   5) The marks that the trees use are numbered, and each context gets the heap
   of its group, and the reason for it.

   A truncated context may have any mark among the frames that were cut off.
   It counts as not idle in every leaf that it might reach.

   The result depends only on the records in their sorted order, so not on the
   order of merging.  The time is that of walking each context's frames, times
   the depth of the trees.  */
#include "profile/classify/groups.h"
#include "profile/classify/trees.h"

enum
{
  /* A mark is kept if it is worth this many bytes for each execution.  */
  BYTES_PER_EXECUTION = 4,
  /* It is also kept if it is worth one in this many of the idle bytes.  */
  DECISIVE_SHARE = 32
};

/* Return the value of the trees for SAMPLES, whose features are all marks.
   TRAITS describes the frames.  */

static double
evaluate (const struct mp_samples *samples,
          const struct mp_frame_traits *traits)
{
  struct mp_forest forest;
  mp_grow_forest (samples, traits, &forest);
  double value = mp_forest_value (&forest, samples);
  mp_forest_release (&forest);
  return value;
}

/* Return what a mark with TRAITS must add to the value of the trees for
   SAMPLES.  */

static double
mark_cost (const struct mp_samples *samples,
           const struct mp_frame_traits *traits)
{
  double cost = BYTES_PER_EXECUTION * (double) traits->executions;
  double most = (double) samples->heap.idle_bytes / DECISIVE_SHARE;
  return (double) samples->min_bytes / 2 + (cost < most ? cost : most);
}

/* Remove those MARKS that are not worth their cost, also from the features of
   SAMPLES.  TRAITS describes the frames.  */

static void
drop_marks (struct mp_samples *samples, const struct mp_frame_traits *traits,
            mp_indices *marks)
{
  double value = evaluate (samples, traits);
  for (size_t i = marks->length; i-- > 0;)
    {
      /* The last mark has had its turn, so it can take this one's place.  */
      uint32_t mark = marks->at[i];
      marks->at[i] = marks->at[--marks->length];
      struct mp_samples fewer;
      mp_project_samples (samples, marks, &fewer);
      double without = evaluate (&fewer, traits);
      if (value - without >= mark_cost (samples, &traits[mark]))
        {
          marks->at[marks->length++] = mark;
          mp_samples_release (&fewer);
          continue;
        }
      mp_samples_release (samples);
      *samples = fewer;
      value = without;
    }
}

/* Set the element of NUMBERS to 0 for each frame that the subtree INDEX of
   FOREST tests for.  */

static void
note_marks (const struct mp_forest *forest, uint32_t index, uint32_t *numbers)
{
  const struct mp_tree_node *node = &forest->nodes.at[index];
  if (node->frame == MP_NONE)
    return;
  numbers[node->frame] = 0;
  note_marks (forest, node->absent, numbers);
  note_marks (forest, node->present, numbers);
}

/* Fill the marks of GROUPS from FOREST, the trees for SAMPLES.  Return the
   number of each frame's mark or MP_NONE, in an array that the caller
   frees.  */

static uint32_t *
number_marks (struct mp_groups *groups, const struct mp_forest *forest,
              const struct mp_samples *samples)
{
  uint32_t *numbers = XNEWVEC (uint32_t, samples->frame_count);
  memset (numbers, 0xff, samples->frame_count * sizeof *numbers);
  for (size_t i = 0; i < samples->sites.length; i++)
    note_marks (forest, i, numbers);
  for (uint32_t i = 0; i < samples->frame_count; i++)
    if (numbers[i] != MP_NONE)
      {
        numbers[i] = groups->marks.length;
        MP_PUSH (groups->marks, i);
      }
  return numbers;
}

/* Append the subtree INDEX of FOREST to the nodes of GROUPS, and return its
   index there.  NUMBERS has the mark of each frame.  */

static uint32_t
copy_tree (struct mp_groups *groups, const struct mp_forest *forest,
           uint32_t index, const uint32_t *numbers)
{
  const struct mp_tree_node *node = &forest->nodes.at[index];
  struct mp_rule_node copy = { MP_NONE, MP_NONE, MP_NONE, node->heap, 0 };
  uint32_t result = groups->nodes.length;
  MP_PUSH (groups->nodes, copy);
  if (node->frame != MP_NONE)
    {
      copy.mark = numbers[node->frame];
      copy.absent = copy_tree (groups, forest, node->absent, numbers);
      copy.present = copy_tree (groups, forest, node->present, numbers);
      groups->nodes.at[result] = copy;
    }
  return result;
}

/* Return the heap that the subtree INDEX of GROUPS gives to a context with the
   set of MARKS.  If the context is TRUNCATED, that is the default heap unless
   all the leaves that it might reach agree.  */

static uint32_t
find_heap (const struct mp_groups *groups, uint32_t index, uint64_t marks,
           bool truncated)
{
  const struct mp_rule_node *node = &groups->nodes.at[index];
  if (node->mark == MP_NONE)
    return node->heap;
  if (marks >> node->mark & 1)
    return find_heap (groups, node->present, marks, truncated);
  uint32_t heap = find_heap (groups, node->absent, marks, truncated);
  return truncated && heap != find_heap (groups, node->present, marks, true)
             ? MP_DEFAULT_HEAP
             : heap;
}

/* Set the heap of CONTEXT, one of TRAINING, by the tree ROOT of GROUPS, and
   count its bytes there.  NUMBERS has the mark of each frame.  */

static void
place_context (struct mp_groups *groups, uint32_t root,
               const struct mp_training *training, struct mp_context *context,
               const uint32_t *numbers)
{
  uint64_t marks = 0;
  for (uint32_t stack = training->stacks[context->stack].caller;
       stack != MP_NONE; stack = training->stacks[stack].caller)
    if (numbers[training->stacks[stack].frame] != MP_NONE)
      marks |= UINT64_C (1) << numbers[training->stacks[stack].frame];
  context->heap
      = find_heap (groups, root, marks, context->flags & MP_CONTEXT_PARTIAL);
  if (context->heap == MP_DEFAULT_HEAP)
    return;
  uint64_t bytes = context->counters[MP_BYTES];
  groups->placed_bytes = mp_saturating_add (groups->placed_bytes, bytes);
  for (uint32_t index = root; index != MP_NONE;)
    {
      struct mp_rule_node *node = &groups->nodes.at[index];
      node->bytes = mp_saturating_add (node->bytes, bytes);
      index = node->mark != MP_NONE && (marks >> node->mark & 1)
                  ? node->present
                  : node->absent;
    }
}

/* Fill GROUPS from FOREST, the trees for SAMPLES, and place the contexts of
   TRAINING.  */

static void
apply_forest (struct mp_groups *groups, const struct mp_forest *forest,
              const struct mp_samples *samples, struct mp_training *training)
{
  uint32_t *numbers = number_marks (groups, forest, samples);
  for (size_t i = 0; i < samples->sites.length; i++)
    {
      const struct mp_sampled_site *site = &samples->sites.at[i];
      if (forest->nodes.at[i].frame == MP_NONE
          && forest->nodes.at[i].heap == MP_DEFAULT_HEAP)
        continue;
      uint32_t root = copy_tree (groups, forest, i, numbers);
      MP_PUSH (groups->rules, (struct mp_frame_rule){ site->frame, root });
      for (uint32_t j = 0; j < site->contexts.count; j++)
        {
          struct mp_context *context
              = &training->contexts[site->contexts.first + j];
          place_context (groups, root, training, context, numbers);
          groups->has_regions |= context->heap != MP_DEFAULT_HEAP
                                 && (context->flags & MP_CONTEXT_IN_CALLEE);
        }
    }
  free (numbers);
}

/* Return why CONTEXT, which still has its label, got its heap.  TRAITS
   describes its site, and the rule was learned from SAMPLES.  */

static enum mp_heap_reason
find_reason (const struct mp_context *context,
             const struct mp_frame_traits *traits,
             const struct mp_samples *samples)
{
  uint32_t wanted = context->reason == MP_WHY_IDLE ? MP_COLD_HEAP
                    : context->reason == MP_WHY_MOSTLY_IDLE
                        ? MP_MOSTLY_IDLE_HEAP
                        : MP_DEFAULT_HEAP;
  if (context->heap == wanted)
    return context->reason;
  if (context->heap != MP_DEFAULT_HEAP)
    return MP_WHY_WITH_GROUP;
  if (traits->outer)
    return MP_WHY_CALLS_BACK;
  uint64_t bytes
      = mp_context_usage (context, samples->totals, &samples->heap).bytes;
  return bytes < samples->min_bytes
                 || (wanted == MP_MOSTLY_IDLE_HEAP
                     && mp_mean_over_runs (samples->totals, bytes)
                            < MP_MIN_MOSTLY_IDLE_BYTES)
             ? MP_WHY_TOO_SMALL
             : MP_WHY_MIXED_GROUP;
}

void
mp_learn_groups (struct mp_training *training, struct mp_groups *groups)
{
  struct mp_frame_traits *traits = mp_find_frame_traits (training);
  struct mp_samples all;
  struct mp_samples marked;
  mp_indices marks = { 0 };
  mp_collect_samples (training, traits, &all);
  mp_choose_marks (&all, traits, &marks);
  mp_project_samples (&all, &marks, &marked);
  mp_samples_release (&all);
  drop_marks (&marked, traits, &marks);

  struct mp_forest forest;
  mp_grow_forest (&marked, traits, &forest);
  apply_forest (groups, &forest, &marked, training);
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      struct mp_context *context = &training->contexts[i];
      context->reason = find_reason (
          context, &traits[training->stacks[context->stack].frame], &marked);
    }
  mp_forest_release (&forest);
  mp_samples_release (&marked);
  MP_RELEASE (marks);
  free (traits);
}

void
mp_groups_release (struct mp_groups *groups)
{
  MP_RELEASE (groups->marks);
  MP_RELEASE (groups->rules);
  MP_RELEASE (groups->nodes);
}

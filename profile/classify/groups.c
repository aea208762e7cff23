/* SPDX-License-Identifier: GPL-3.0-or-later */
/* groups.c -- learn the groups rule.

   labels.c labels each context of the training runs as cold, mostly idle or
   neither.  Another input has other contexts: deeper recursion, other shapes
   of data, new callers.  So the labels serve only to train a classifier that
   needs less than the whole stack.  A few calls are chosen as marks, and each
   allocation site gets a decision tree whose inner nodes ask whether a mark is
   on the stack, at any depth.  The leaves are the groups, and each has a heap.

   1) idle-groups.c grows the trees until they separate cold and mostly idle
   data from the rest.

   2) pools.c grows the leaves that are left until they separate small blocks
   by lifetime and use.

   3) Each context gets the heap of its group and the reason for it, and the
   trees are written as the tables of a profile.  */

#include "profile/classify/groups.h"

#include "profile/classify/pools.h"

/* A site's blocks count as large from this mean size on.  Another input may
   make them as large as a huge page.  */
#define MIN_LARGE_BYTES (UINT64_C (32) << 10)

/* Huge pages may waste at most one in this many of a site's large bytes.  */
#define UNFILLED_SHARE 10

/* Give the contexts of each leaf of FOREST its heap, as far as they can have
   it, and replace their labels by the reasons for that.  MIN_BYTES of WHOLE
   were worth a group.  */

static void
place_contexts (struct mp_forest *forest, const struct mp_whole_heap *whole,
                uint64_t min_bytes)
{
  struct mp_training *training = forest->training;
  mp_indices leaves = { 0 };
  mp_list_leaves (forest, &leaves);
  for (size_t i = 0; i < leaves.length; i++)
    {
      const struct mp_tree_node *leaf = &forest->nodes.at[leaves.at[i]];
      for (uint32_t j = 0; j < leaf->contexts.count; j++)
        if (!mp_is_busy_pool (leaf->heap)
            || mp_fits_pool (mp_node_context (forest, leaf, j)))
          mp_node_context (forest, leaf, j)->heap = leaf->heap;
    }
  MP_RELEASE (leaves);

  for (struct mp_context *context = training->contexts;
       context < training->contexts + training->context_count; context++)
    {
      uint32_t wanted = context->reason == MP_WHY_IDLE ? MP_COLD_HEAP
                        : mp_means_mostly_idle (context->reason)
                            ? MP_MOSTLY_IDLE_HEAP
                            : MP_DEFAULT_HEAP;
      uint32_t got
          = mp_is_busy_pool (context->heap) ? MP_DEFAULT_HEAP : context->heap;
      if (got == wanted || context->reason == MP_WHY_OVER_BUDGET)
        continue;
      uint64_t bytes = mp_context_usage (context, whole).bytes;
      if (got != MP_DEFAULT_HEAP)
        context->reason = MP_WHY_WITH_GROUP;
      else if (forest->traits[training->stacks[context->stack].frame].outer)
        context->reason = MP_WHY_CALLS_BACK;
      else if (bytes < min_bytes
               || (wanted == MP_MOSTLY_IDLE_HEAP
                   && mp_steady_bytes (whole->totals, context)
                          < MP_MIN_MOSTLY_IDLE_BYTES))
        context->reason = MP_WHY_TOO_SMALL;
      else
        context->reason = MP_WHY_MIXED_GROUP;
    }
}

/* Return whether the large blocks under ROOT of FOREST are filled and busy,
   apart from those of the idle heaps.  */

static bool
is_filled_site (const struct mp_forest *forest,
                const struct mp_tree_node *root)
{
  double large = 0;
  double filled = 0;
  for (uint32_t i = 0; i < root->contexts.count; i++)
    {
      const struct mp_context *context = mp_node_context (forest, root, i);
      const uint64_t *counters = context->counters;
      if (context->heap != MP_DEFAULT_HEAP
          || (context->flags & MP_CONTEXT_IN_CALLEE) || !counters[MP_COUNT]
          || counters[MP_BYTES] / counters[MP_COUNT] < MIN_LARGE_BYTES)
        continue;
      large += (double) counters[MP_BYTES];
      if (mp_is_filled (context, forest->training->totals))
        filled += (double) counters[MP_BYTES];
    }
  return filled > 0 && (large - filled) * UNFILLED_SHARE <= large;
}

/* Append the subtree INDEX of FOREST to the nodes of GROUPS, which has its
   marks.  Return its index there.  */

static uint32_t
write_subtree (const struct mp_forest *forest, uint32_t index,
               struct mp_groups *groups)
{
  const struct mp_tree_node *node = &forest->nodes.at[index];
  struct mp_rule_node copy = { MP_NONE, MP_NONE, MP_NONE, node->heap, 0 };
  uint32_t result = groups->nodes.length;
  MP_PUSH (groups->nodes, copy);
  for (uint32_t i = 0; i < node->contexts.count; i++)
    {
      const struct mp_context *context = mp_node_context (forest, node, i);
      if (context->heap == MP_DEFAULT_HEAP)
        continue;
      copy.bytes = mp_saturating_add (copy.bytes, context->counters[MP_BYTES]);
      groups->has_regions |= (context->flags & MP_CONTEXT_IN_CALLEE) != 0;
    }
  if (node->frame != MP_NONE)
    {
      for (copy.mark = 0; groups->marks.at[copy.mark] != node->frame;)
        copy.mark++;
      copy.absent = write_subtree (forest, node->absent, groups);
      copy.present = write_subtree (forest, node->present, groups);
    }
  groups->nodes.at[result] = copy;
  return result;
}

static int
compare_frames (const void *left, const void *right)
{
  return MP_COMPARE (*(const uint32_t *) left, *(const uint32_t *) right);
}

void
mp_learn_groups (struct mp_training *training, struct mp_groups *groups)
{
  struct mp_whole_heap whole
      = mp_label_contexts (training->contexts, training->context_count,
                           training->totals, training->budget);
  struct mp_forest forest;
  mp_forest_init (&forest, training);
  uint64_t min_bytes = mp_place_idle_groups (&forest, &whole);
  mp_place_busy_groups (&forest);
  place_contexts (&forest, &whole, min_bytes);

  groups->charged_accesses = whole.usage.accesses;
  for (size_t i = 0; i < forest.marks.length; i++)
    MP_PUSH (groups->marks, forest.marks.at[i]);
  MP_SORT (groups->marks, compare_frames);
  for (uint32_t i = 0; i < forest.roots; i++)
    {
      const struct mp_tree_node *root = &forest.nodes.at[i];
      struct mp_frame_rule rule = {
        .frame
        = training->stacks[mp_node_context (&forest, root, 0)->stack].frame,
        .filled = is_filled_site (&forest, root)
      };
      if (root->frame == MP_NONE && root->heap == MP_DEFAULT_HEAP
          && !root->fixed && !rule.filled)
        continue;
      rule.root = write_subtree (&forest, i, groups);
      MP_PUSH (groups->rules, rule);
      groups->placed_bytes = mp_saturating_add (
          groups->placed_bytes, groups->nodes.at[rule.root].bytes);
    }
  mp_forest_release (&forest);
}

void
mp_groups_release (struct mp_groups *groups)
{
  MP_RELEASE (groups->marks);
  MP_RELEASE (groups->rules);
  MP_RELEASE (groups->nodes);
}

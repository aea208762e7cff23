/* SPDX-License-Identifier: GPL-3.0-or-later */
/* forest.c -- grow a decision tree for each allocation site.

   The marks are chosen greedily.  Each round takes the frame that adds the
   most information gain over all leaves, less its cost, and then splits the
   leaves that some mark can split.  The result depends only
   on the records in their sorted order, so not on the order of merging.  */

#include "profile/classify/learning/forest.h"

/* The factor on the gain of a split that sends label 0 to the marked side.  */
#define INVERSE_DISCOUNT 0.7

/* The factor on the gain of a mark in a recursion cycle.  Another input puts
   such a call on other stacks.  */
#define RECURSION_DISCOUNT 0.5

/* The factor on the gain of a mark in a stack's outermost function.  That call
   is made once, and a server that loads its data again gets to the same code
   by another.  */
#define OUTERMOST_DISCOUNT 0.8

/* The share of a leaf's entropy that any split is taken to gain, as it may
   take two tests to separate anything.  */
#define MIN_GAIN_SHARE 0.001

/* Gains that differ by less than this share are equal.  */
#define TOLERANCE 1e-6

/* The examples of one stratum of a leaf that have a certain frame.  */
struct tally
{
  /* Their weight with each label, and that of the truncated ones.  */
  double weights[MP_MAX_LABELS], truncated;
  uint32_t count;
};

struct grower
{
  struct mp_forest *forest;
  const struct mp_objective *objective;
  /* For each frame: whether it is a mark, and sums that are zero between
     uses.  */
  bool *marked;
  struct tally *tallies;
  double *gains;
  /* For each tree, the tests that were added.  */
  uint32_t *tests;
};

/* Return the natural logarithm of X, which is at least 1.  The C library's
   result may depend on the processor, and a profile must not.  */

static double
logarithm (double x)
{
  static const double ln_2 = 0.6931471805599453;
  int exponent = 0;
  for (; x >= 256; exponent += 8)
    x /= 256;
  for (; x >= 1.5; exponent++)
    x /= 2;
  /* This is the series of 2 artanh (Y).  */
  double y = (x - 1) / (x + 1);
  double sum = 0;
  for (int i = 13; i > 0; i -= 2)
    sum = sum * y * y + 1.0 / i;
  return exponent * ln_2 + 2 * y * sum;
}

/* Return the sum of the WEIGHTS of all labels.  */

static double
total (const double *weights)
{
  double sum = 0;
  for (int label = 0; label < MP_MAX_LABELS; label++)
    sum += weights[label];
  return sum;
}

/* Return the entropy of a set whose labels have WEIGHTS, times its weight.  A
   weight under one half is an error of rounding.  */

static double
entropy (const double *weights)
{
  double sum = total (weights);
  double result = 0;
  for (int label = 0; label < MP_MAX_LABELS; label++)
    if (weights[label] >= 0.5 && weights[label] < sum)
      result += weights[label] * logarithm (sum / weights[label]);
  return result;
}

void
mp_forest_init (struct mp_forest *forest, struct mp_training *training)
{
  *forest = (struct mp_forest){ .training = training,
                                .traits = mp_find_frame_traits (training),
                                .first_features = XCNEWVEC (
                                    size_t, training->context_count + 1) };
  /* For each frame, one more than the last context that had it.  */
  uint32_t *seen = XCNEWVEC (uint32_t, training->frame_count);
  uint32_t site = MP_NONE;
  for (uint32_t i = 0; i < training->context_count; i++)
    {
      struct mp_stack top = training->stacks[training->contexts[i].stack];
      /* A hint region around a call that calls back, as an event loop does,
         would lend its heap to the callbacks.  */
      if (top.frame >= MP_PSEUDO_FRAMES && !forest->traits[top.frame].outer)
        {
          if (top.frame != site)
            MP_PUSH (forest->nodes,
                     (struct mp_tree_node){ .root = forest->roots++,
                                            .frame = MP_NONE,
                                            .contexts.first
                                            = forest->order.length });
          site = top.frame;
          forest->nodes.at[forest->roots - 1].contexts.count++;
          MP_PUSH (forest->order, i);
          for (; top.caller != MP_NONE; seen[top.frame] = i + 1)
            {
              top = training->stacks[top.caller];
              if (top.frame >= MP_PSEUDO_FRAMES && seen[top.frame] != i + 1)
                MP_PUSH (forest->features, top.frame);
            }
        }
      forest->first_features[i + 1] = forest->features.length;
    }
  free (seen);
}

void
mp_forest_release (struct mp_forest *forest)
{
  for (size_t i = 0; i < forest->nodes.length; i++)
    MP_RELEASE (forest->nodes.at[i].strays);
  MP_RELEASE (forest->nodes);
  MP_RELEASE (forest->order);
  MP_RELEASE (forest->features);
  MP_RELEASE (forest->marks);
  free (forest->first_features);
  free (forest->traits);
}

static void
add_to_tally (struct tally *tally, struct mp_example example)
{
  tally->weights[example.label] += example.weight;
  tally->truncated += example.truncated ? example.weight : 0;
  tally->count++;
}

/* Return the gain of splitting ALL, which has the entropy BEFORE, into WITH
   and the rest.  */

static double
split_gain (const struct tally *all, const struct tally *with, double before)
{
  double present[MP_MAX_LABELS];
  double absent[MP_MAX_LABELS];
  for (int label = 0; label < MP_MAX_LABELS; label++)
    {
      present[label] = with->weights[label];
      absent[label] = all->weights[label] - with->weights[label];
    }
  present[0] += all->truncated - with->truncated;
  double gain = before - entropy (present) - entropy (absent);
  if (!(all->truncated > 0) && gain < before * MIN_GAIN_SHARE)
    gain = before * MIN_GAIN_SHARE;
  if (with->count == all->count || gain < before * TOLERANCE)
    return 0;
  return present[0] * total (absent) > absent[0] * total (present)
             ? gain * INVERSE_DISCOUNT
             : gain;
}

/* Add to GROWER's gains those of splitting the CONTEXTS, which are of one
   stratum, by each frame.  Add the frames that had none before to FRAMES.  */

static void
add_gains (struct grower *grower, const mp_indices *contexts,
           mp_indices *frames)
{
  const struct mp_forest *forest = grower->forest;
  const struct mp_example *examples = grower->objective->examples;
  struct tally all = { 0 };
  for (size_t i = 0; i < contexts->length; i++)
    add_to_tally (&all, examples[contexts->at[i]]);
  double before = entropy (all.weights);
  if (!(before > 0)
      || total (all.weights) - all.weights[0] < grower->objective->min_weight)
    return;

  mp_indices tallied = { 0 };
  for (const uint32_t *context = contexts->at;
       context < contexts->at + contexts->length; context++)
    for (size_t i = forest->first_features[*context];
         i < forest->first_features[*context + 1]; i++)
      {
        uint32_t frame = forest->features.at[i];
        if (!grower->tallies[frame].count)
          MP_PUSH (tallied, frame);
        add_to_tally (&grower->tallies[frame], examples[*context]);
      }
  for (const uint32_t *frame = tallied.at; frame < tallied.at + tallied.length;
       frame++)
    {
      double gain = split_gain (&all, &grower->tallies[*frame], before);
      if (gain > 0 && !(grower->gains[*frame] > 0))
        MP_PUSH (*frames, *frame);
      grower->gains[*frame] += gain;
      grower->tallies[*frame] = (struct tally){ 0 };
    }
  MP_RELEASE (tallied);
}

/* Find the splits of GROWER's leaf INDEX that are worth a test.  */

static void
find_splits (struct grower *grower, uint32_t index)
{
  const struct mp_forest *forest = grower->forest;
  const struct mp_example *examples = grower->objective->examples;
  struct mp_tree_node *leaf = &forest->nodes.at[index];
  if (leaf->heap != MP_DEFAULT_HEAP || leaf->fixed)
    return;
  mp_indices strata[UINT8_MAX + 1] = { 0 };
  for (uint32_t i = 0; i < leaf->contexts.count + leaf->strays.length; i++)
    {
      bool own = i < leaf->contexts.count;
      uint32_t context = own ? forest->order.at[leaf->contexts.first + i]
                             : leaf->strays.at[i - leaf->contexts.count];
      if (examples[context].weight > 0 && (own || examples[context].truncated))
        MP_PUSH (strata[examples[context].stratum], context);
    }
  mp_indices frames = { 0 };
  for (size_t i = 0; i < ARRAY_SIZE (strata); i++)
    if (strata[i].length)
      {
        add_gains (grower, &strata[i], &frames);
        MP_RELEASE (strata[i]);
      }
  for (const uint32_t *frame = frames.at; frame < frames.at + frames.length;
       frame++)
    {
      double gain
          = grower->gains[*frame]
            * (forest->traits[*frame].recursive ? RECURSION_DISCOUNT : 1)
            * (forest->traits[*frame].depth ? 1 : OUTERMOST_DISCOUNT);
      if (gain >= grower->objective->min_test_gain)
        MP_PUSH (leaf->splits, (struct mp_split){ *frame, gain });
      grower->gains[*frame] = 0;
    }
  MP_RELEASE (frames);
}

/* Return whether FRAME is among the callers of CONTEXT in FOREST.  */

static bool
has_caller (const struct mp_forest *forest, uint32_t context, uint32_t frame)
{
  for (size_t i = forest->first_features[context];
       i < forest->first_features[context + 1]; i++)
    if (forest->features.at[i] == frame)
      return true;
  return false;
}

/* Split GROWER's leaf INDEX by FRAME.  */

static void
split_leaf (struct grower *grower, uint32_t index, uint32_t frame)
{
  struct mp_forest *forest = grower->forest;
  struct mp_tree_node *node = &forest->nodes.at[index];
  struct mp_tree_node absent = { .root = node->root,
                                 .frame = MP_NONE,
                                 .contexts.first = node->contexts.first };
  struct mp_tree_node present = absent;
  uint32_t *contexts = forest->order.at + node->contexts.first;
  for (uint32_t i = 0; i < node->contexts.count; i++)
    {
      uint32_t context = contexts[i];
      if (has_caller (forest, context, frame))
        continue;
      contexts[i] = contexts[absent.contexts.count];
      contexts[absent.contexts.count++] = context;
      if (grower->objective->examples[context].truncated)
        MP_PUSH (present.strays, context);
    }
  for (size_t i = 0; i < node->strays.length; i++)
    {
      MP_PUSH (present.strays, node->strays.at[i]);
      if (!has_caller (forest, node->strays.at[i], frame))
        MP_PUSH (absent.strays, node->strays.at[i]);
    }
  present.contexts.first += absent.contexts.count;
  present.contexts.count = node->contexts.count - absent.contexts.count;

  MP_RELEASE (node->splits);
  grower->tests[node->root]++;
  node->frame = frame;
  node->absent = forest->nodes.length;
  node->present = node->absent + 1;
  MP_PUSH (forest->nodes, absent);
  MP_PUSH (forest->nodes, present);
  find_splits (grower, forest->nodes.length - 2);
  find_splits (grower, forest->nodes.length - 1);
}

/* Return whether the split A is better than B, which may have no frame.  Of
   equal ones in FOREST, the outer frame is better.  */

static bool
is_better (const struct mp_forest *forest, struct mp_split a,
           struct mp_split b)
{
  double margin = TOLERANCE * (b.gain < 0 ? -b.gain : b.gain);
  return b.frame == MP_NONE || a.gain > b.gain + margin
         || (a.gain >= b.gain - margin
             && forest->traits[a.frame].depth < forest->traits[b.frame].depth);
}

/* Return the best split of GROWER's node INDEX by a mark.  It has
   no frame if there is none.  */

static struct mp_split
best_split (const struct grower *grower, uint32_t index)
{
  const struct mp_tree_node *node = &grower->forest->nodes.at[index];
  struct mp_split best = { MP_NONE, 0 };
  for (size_t i = 0;
       i < node->splits.length
       && grower->tests[node->root] < grower->objective->max_tests;
       i++)
    if (grower->marked[node->splits.at[i].frame]
        && is_better (grower->forest, node->splits.at[i], best))
      best = node->splits.at[i];
  return best;
}

/* Split the leaves of GROWER as far as its marks can.  */

static void
split_leaves (struct grower *grower)
{
  for (size_t i = 0; i < grower->forest->nodes.length; i++)
    {
      struct mp_split split = best_split (grower, i);
      if (split.frame != MP_NONE)
        split_leaf (grower, i, split.frame);
    }
}

double
mp_mark_cost (const struct mp_forest *forest,
              const struct mp_objective *objective, uint32_t frame)
{
  double cost
      = objective->execution_cost * (double) forest->traits[frame].executions;
  return cost < objective->max_mark_cost ? cost : objective->max_mark_cost;
}

/* Return the frame that would add most to the gains of GROWER's leaves as a
   mark, or MP_NONE.  */

static uint32_t
next_mark (struct grower *grower)
{
  const struct mp_forest *forest = grower->forest;
  for (size_t i = 0; i < forest->nodes.length; i++)
    {
      const struct mp_tree_node *node = &forest->nodes.at[i];
      for (size_t j = 0;
           j < node->splits.length
           && grower->tests[node->root] < grower->objective->max_tests;
           j++)
        grower->gains[node->splits.at[j].frame] += node->splits.at[j].gain;
    }
  struct mp_split best = { MP_NONE, 0 };
  for (uint32_t frame = 0; frame < forest->training->frame_count; frame++)
    {
      struct mp_split split
          = { frame, grower->gains[frame]
                         - mp_mark_cost (forest, grower->objective, frame) };
      if (grower->gains[frame] > 0 && !grower->marked[frame]
          && split.gain >= grower->objective->min_mark_gain
          && is_better (forest, split, best))
        best = split;
      grower->gains[frame] = 0;
    }
  return best.frame;
}

void
mp_grow_forest (struct mp_forest *forest, const struct mp_objective *objective)
{
  uint32_t frames = forest->training->frame_count;
  struct grower grower = { forest,
                           objective,
                           XCNEWVEC (bool, frames),
                           XCNEWVEC (struct tally, frames),
                           XCNEWVEC (double, frames),
                           XCNEWVEC (uint32_t, forest->roots) };
  mp_indices leaves = { 0 };
  mp_list_leaves (forest, &leaves);
  for (size_t i = 0; i < leaves.length; i++)
    find_splits (&grower, leaves.at[i]);
  for (size_t i = 0; i < forest->marks.length; i++)
    grower.marked[forest->marks.at[i]] = true;

  while (forest->marks.length < MP_MAX_MARKS)
    {
      split_leaves (&grower);
      uint32_t mark = next_mark (&grower);
      if (mark == MP_NONE)
        break;
      grower.marked[mark] = true;
      MP_PUSH (forest->marks, mark);
    }
  split_leaves (&grower);

  for (size_t i = 0; i < forest->nodes.length; i++)
    MP_RELEASE (forest->nodes.at[i].splits);
  MP_RELEASE (leaves);
  free (grower.marked);
  free (grower.tallies);
  free (grower.gains);
  free (grower.tests);
}

/* Add to LEAVES those of the subtree INDEX of FOREST.  Unless TESTED is NULL,
   set its element for each frame that the subtree tests for.  */

static void
walk_tree (const struct mp_forest *forest, uint32_t index, mp_indices *leaves,
           bool *tested)
{
  const struct mp_tree_node *node = &forest->nodes.at[index];
  if (node->frame == MP_NONE)
    {
      MP_PUSH (*leaves, index);
      return;
    }
  if (tested)
    tested[node->frame] = true;
  walk_tree (forest, node->absent, leaves, tested);
  walk_tree (forest, node->present, leaves, tested);
}

void
mp_list_leaves (const struct mp_forest *forest, mp_indices *leaves)
{
  leaves->length = 0;
  for (uint32_t root = 0; root < forest->roots; root++)
    walk_tree (forest, root, leaves, NULL);
}

uint32_t
mp_prune_tree (struct mp_forest *forest, uint32_t index)
{
  struct mp_tree_node *node = &forest->nodes.at[index];
  if (node->frame == MP_NONE)
    return 0;
  const struct mp_tree_node *absent = &forest->nodes.at[node->absent];
  const struct mp_tree_node *present = &forest->nodes.at[node->present];
  uint32_t below = mp_prune_tree (forest, node->absent)
                   + mp_prune_tree (forest, node->present);
  if (below || absent->heap != present->heap || absent->fixed
      || present->fixed)
    return below + 1;
  node->frame = MP_NONE;
  node->heap = absent->heap;
  return 0;
}

void
mp_prune_forest (struct mp_forest *forest)
{
  bool *tested = XCNEWVEC (bool, forest->training->frame_count);
  mp_indices leaves = { 0 };
  for (uint32_t root = 0; root < forest->roots; root++)
    {
      mp_prune_tree (forest, root);
      walk_tree (forest, root, &leaves, tested);
    }
  size_t kept = 0;
  for (size_t i = 0; i < forest->marks.length; i++)
    if (tested[forest->marks.at[i]])
      forest->marks.at[kept++] = forest->marks.at[i];
  forest->marks.length = kept;
  MP_RELEASE (leaves);
  free (tested);
}

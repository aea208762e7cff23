/* SPDX-License-Identifier: GPL-3.0-or-later */
/* trees.c -- grow the decision trees of the groups rule.  See groups.c.  */
#include "profile/classify/trees.h"
#include "profile/classify/budget.h"
#include "profile/classify/entropy.h"

enum
{
  /* The most inner nodes in a tree while it grows, and after pruning.  */
  MAX_TESTS = 96,
  MAX_FINAL_TESTS = 32,
  /* How many times worse it is to place a byte wrongly than to miss one.  */
  NOTCOLD_WEIGHT = 4
};

/* The factor on the gain of a split whose colder side lacks the mark.  Callers
   that training did not see end up on that side.  */
#define ABSENT_DISCOUNT 0.7

/* The factor on the gain of a mark in a recursion cycle.  */
#define RECURSION_DISCOUNT 0.5

/* What each doubling of a mark's executions adds to the divisor of its
   gain.  */
#define EXECUTION_PENALTY 0.02

/* A leaf is split by an existing mark that has this share of the best
   gain.  */
#define REUSE_SHARE 0.75

/* The share of a leaf's entropy that any split is taken to gain, as it may
   take two tests to separate anything.  */
#define MIN_GAIN_SHARE 0.001

/* In the value of a forest, the penalty for a placed byte that is certainly
   not idle, and the factor on the weight of the accesses to such bytes.  */
#define IMPURITY_PENALTY 16
#define ACCESS_PENALTY 0.25

/* In the mostly idle heap, which is made for some use, the first penalty is
   lower.  A cold byte is worth less there, since busy neighbors may keep its
   page in RAM.  */
#define MOSTLY_IDLE_IMPURITY_PENALTY 4
#define MOSTLY_IDLE_DISCOUNT 0.75

/* The factor on the value of a leaf that a stack without marks reaches.  */
#define UNMARKED_DISCOUNT 0.9

/* Gains that differ by less than this share are equal.  */
#define TOLERANCE 1e-6

/* The weights of the three labels in a set of samples.  */
struct weights
{
  /* That of the cold contexts, of the mostly idle ones, and of the others.  */
  double cold, mostly_idle, notcold;
};

/* The sums over the samples of a leaf that have a certain frame.  */
struct tally
{
  /* The weights of those with complete stacks.  */
  struct weights complete;
  /* The weight of the truncated ones.  */
  double truncated;
  /* The number of samples.  */
  uint32_t count;
};

/* The state while a forest grows.  */
struct grower
{
  /* The samples, and the traits of each frame.  */
  const struct mp_samples *samples;
  const struct mp_frame_traits *traits;
  /* The trees so far.  */
  struct mp_forest *forest;
  /* For each site, the inner nodes of its tree.  */
  uint32_t *tests;
  /* For each frame, a tally that is zero between uses.  */
  struct tally *tallies;
  /* The frames whose tallies are in use.  */
  mp_indices tallied;
  /* The idle bytes that the budget buys with one access.  */
  double bytes_per_access;
};

/* Return the entropy of a set with WEIGHTS, times its weight.  */

static double
entropy (struct weights weights)
{
  return mp_entropy (
      (double[]){ weights.cold, weights.mostly_idle, weights.notcold }, 3);
}

/* Return how cold a set with WEIGHTS is, from 0 to 1.  */

static double
coldness (struct weights weights)
{
  double idle = weights.cold + weights.mostly_idle;
  return idle > 0 ? (weights.cold + weights.mostly_idle / 2)
                        / (idle + weights.notcold)
                  : 0;
}

/* Return the idle bytes of SAMPLES for each access of the budget.  */

static double
bytes_per_access (const struct mp_samples *samples)
{
  return (double) samples->heap.idle_bytes
         / (double) (mp_default_budget (samples->heap.accesses) + 1);
}

/* Return the weights of USAGE for GROWER.  What is not idle weighs by its
   accesses too, so that a small and hot context is worth a test.  */

static struct weights
weigh (const struct grower *grower, const struct mp_usage *usage)
{
  return (struct weights){
    (double) usage->cold_bytes,
    (double) (usage->idle_bytes - usage->cold_bytes),
    NOTCOLD_WEIGHT * (double) (usage->bytes - usage->idle_bytes)
        + grower->bytes_per_access
              * (double) (usage->accesses - usage->idle_accesses)
  };
}

/* Tally the features of the samples of LEAF in GROWER.  Return the tally of
   all its samples.  */

static struct tally
tally_features (struct grower *grower, const struct mp_tree_node *leaf)
{
  const struct mp_samples *samples = grower->samples;
  struct tally all = { .count = leaf->samples.length };
  grower->tallied.length = 0;
  for (size_t i = 0; i < leaf->samples.length; i++)
    {
      const struct mp_sample *sample
          = &samples->samples.at[leaf->samples.at[i]];
      struct weights weights = weigh (grower, &sample->usage);
      double truncated = sample->truncated ? weights.notcold : 0;
      weights.notcold -= truncated;
      all.complete.cold += weights.cold;
      all.complete.mostly_idle += weights.mostly_idle;
      all.complete.notcold += weights.notcold;
      all.truncated += truncated;
      for (size_t j = sample->first; j < sample->first + sample->count; j++)
        {
          struct tally *tally = &grower->tallies[samples->features.at[j]];
          if (!tally->count++)
            MP_PUSH (grower->tallied, samples->features.at[j]);
          tally->complete.cold += weights.cold;
          tally->complete.mostly_idle += weights.mostly_idle;
          tally->complete.notcold += weights.notcold;
          tally->truncated += truncated;
        }
    }
  return all;
}

/* Return the gain of splitting the samples ALL by a frame with TRAITS, which
   those in WITH have.  BEFORE is the entropy of ALL.  */

static double
split_gain (const struct tally *all, const struct tally *with,
            const struct mp_frame_traits *traits, double before)
{
  /* A truncated sample that does not show the frame counts on both sides.  */
  struct weights present = { with->complete.cold, with->complete.mostly_idle,
                             with->complete.notcold + all->truncated };
  struct weights absent
      = { all->complete.cold - with->complete.cold,
          all->complete.mostly_idle - with->complete.mostly_idle,
          all->complete.notcold - with->complete.notcold
              + (all->truncated - with->truncated) };
  double gain = before - entropy (present) - entropy (absent);
  if (!(all->truncated > 0) && gain < before * MIN_GAIN_SHARE)
    gain = before * MIN_GAIN_SHARE;
  if (with->count == all->count || gain < before * TOLERANCE)
    return 0;
  if (coldness (present) < coldness (absent))
    gain *= ABSENT_DISCOUNT;
  if (traits->recursive)
    gain *= RECURSION_DISCOUNT;
  return gain
         / (1
            + EXECUTION_PENALTY
                  * mp_logarithm (1 + (double) traits->executions));
}

/* Add to GROWER a leaf of the tree of SITE, which takes over SAMPLES.  Return
   its index.  */

static uint32_t
add_leaf (struct grower *grower, uint32_t site, mp_indices samples)
{
  struct mp_tree_node leaf
      = { .site = site, .frame = MP_NONE, .samples = samples };
  for (size_t i = 0; i < samples.length; i++)
    mp_add_usage (&leaf.usage,
                  &grower->samples->samples.at[samples.at[i]].usage);
  double before = entropy (weigh (grower, &leaf.usage));
  if (leaf.usage.idle_bytes >= grower->samples->min_bytes && before > 0)
    {
      struct tally all = tally_features (grower, &leaf);
      for (size_t i = 0; i < grower->tallied.length; i++)
        {
          uint32_t frame = grower->tallied.at[i];
          double gain = split_gain (&all, &grower->tallies[frame],
                                    &grower->traits[frame], before);
          if (gain > 0)
            MP_PUSH (leaf.splits, (struct mp_split){ frame, gain });
          grower->tallies[frame] = (struct tally){ 0 };
        }
    }
  if (!leaf.splits.length)
    MP_RELEASE (leaf.samples);
  MP_PUSH (grower->forest->nodes, leaf);
  return grower->forest->nodes.length - 1;
}

/* Split the leaf INDEX of GROWER by FRAME.  */

static void
split_leaf (struct grower *grower, uint32_t index, uint32_t frame)
{
  const struct mp_samples *samples = grower->samples;
  struct mp_tree_node node = grower->forest->nodes.at[index];
  mp_indices absent = { 0 };
  mp_indices present = { 0 };
  for (size_t i = 0; i < node.samples.length; i++)
    {
      const struct mp_sample *sample
          = &samples->samples.at[node.samples.at[i]];
      bool found = false;
      for (size_t j = 0; j < sample->count && !found; j++)
        found = samples->features.at[sample->first + j] == frame;
      if (found || sample->truncated)
        MP_PUSH (present, node.samples.at[i]);
      if (!found)
        MP_PUSH (absent, node.samples.at[i]);
    }
  MP_RELEASE (node.samples);
  MP_RELEASE (node.splits);
  grower->tests[node.site]++;
  node.frame = frame;
  node.absent = add_leaf (grower, node.site, absent);
  node.present = add_leaf (grower, node.site, present);
  grower->forest->nodes.at[index] = node;
}

/* Return a grower for FOREST, which gets a single leaf for each site of
   SAMPLES.  TRAITS describes the frames.  */

static struct grower
start_growing (const struct mp_samples *samples,
               const struct mp_frame_traits *traits, struct mp_forest *forest)
{
  struct grower grower
      = { .samples = samples,
          .traits = traits,
          .forest = forest,
          .tests = XCNEWVEC (uint32_t, samples->sites.length),
          .tallies = XCNEWVEC (struct tally, samples->frame_count),
          .bytes_per_access = bytes_per_access (samples) };
  *forest = (struct mp_forest){ 0 };
  for (size_t i = 0; i < samples->sites.length; i++)
    {
      struct mp_span span = samples->sites.at[i].samples;
      mp_indices all = { 0 };
      for (uint32_t j = 0; j < span.count; j++)
        MP_PUSH (all, span.first + j);
      add_leaf (&grower, i, all);
    }
  return grower;
}

/* Free the memory of GROWER, but not its forest.  */

static void
stop_growing (struct grower *grower)
{
  free (grower->tests);
  free (grower->tallies);
  MP_RELEASE (grower->tallied);
}

/* Return whether the split A is better than B, which may have no frame.  Of
   equal ones the outer frame is better, according to GROWER.  */

static bool
is_better (const struct grower *grower, struct mp_split a, struct mp_split b)
{
  if (b.frame == MP_NONE || a.gain > b.gain * (1 + TOLERANCE))
    return true;
  return a.gain >= b.gain * (1 - TOLERANCE)
         && grower->traits[a.frame].depth < grower->traits[b.frame].depth;
}

/* Return the best split of the node INDEX of GROWER by one of the frames
   ALLOWED, or by any if that is NULL.  It has no frame if there is none.  */

static struct mp_split
best_split (const struct grower *grower, uint32_t index, const bool *allowed)
{
  const struct mp_tree_node *node = &grower->forest->nodes.at[index];
  struct mp_split best = { MP_NONE, 0 };
  for (size_t i = 0; i < node->splits.length; i++)
    if ((!allowed || allowed[node->splits.at[i].frame])
        && is_better (grower, node->splits.at[i], best))
      best = node->splits.at[i];
  return best;
}

/* Return the frame that is not yet MARKED and would add most to the gains of
   GROWER's leaves, or MP_NONE.  */

static uint32_t
next_mark (const struct grower *grower, const bool *marked)
{
  double *gains = XCNEWVEC (double, grower->samples->frame_count);
  for (size_t i = 0; i < grower->forest->nodes.length; i++)
    {
      const struct mp_tree_node *node = &grower->forest->nodes.at[i];
      if (grower->tests[node->site] >= MAX_TESTS)
        continue;
      double known = best_split (grower, i, marked).gain;
      for (size_t j = 0; j < node->splits.length; j++)
        if (node->splits.at[j].gain > known)
          gains[node->splits.at[j].frame] += node->splits.at[j].gain - known;
    }
  struct mp_split best = { MP_NONE, 0 };
  for (uint32_t i = 0; i < grower->samples->frame_count; i++)
    {
      struct mp_split split = { i, gains[i] };
      if (!marked[i] && split.gain > 0 && is_better (grower, split, best))
        best = split;
    }
  free (gains);
  return best.frame;
}

void
mp_choose_marks (const struct mp_samples *samples,
                 const struct mp_frame_traits *traits, mp_indices *marks)
{
  struct mp_forest forest;
  struct grower grower = start_growing (samples, traits, &forest);
  bool *marked = XCNEWVEC (bool, samples->frame_count);
  marks->length = 0;
  while (marks->length < MP_MAX_MARKS)
    {
      uint32_t mark = next_mark (&grower, marked);
      if (mark == MP_NONE)
        break;
      marked[mark] = true;
      MP_PUSH (*marks, mark);
      for (size_t i = 0; i < forest.nodes.length; i++)
        {
          struct mp_split split = best_split (&grower, i, marked);
          if (split.frame != MP_NONE
              && grower.tests[forest.nodes.at[i].site] < MAX_TESTS
              && split.gain
                     >= REUSE_SHARE * best_split (&grower, i, NULL).gain)
            split_leaf (&grower, i, split.frame);
        }
    }
  free (marked);
  stop_growing (&grower);
  mp_forest_release (&forest);
}

/* Grow the tree of SITE in GROWER, always by the split that gains most.  */

static void
grow_tree (struct grower *grower, uint32_t site)
{
  size_t first = grower->forest->nodes.length;
  while (grower->tests[site] < MAX_TESTS)
    {
      uint32_t leaf = site;
      struct mp_split best = best_split (grower, leaf, NULL);
      for (size_t i = first; i < grower->forest->nodes.length; i++)
        {
          struct mp_split split = best_split (grower, i, NULL);
          if (split.gain > best.gain)
            {
              best = split;
              leaf = i;
            }
        }
      if (best.frame == MP_NONE)
        break;
      split_leaf (grower, leaf, best.frame);
    }
}

/* Order the nodes of the forest DATA whose indices are at LEFT and RIGHT by
   their accesses for each byte.  */

static int
compare_density (const void *left, const void *right, void *data)
{
  const struct mp_forest *forest = data;
  uint32_t i = *(const uint32_t *) left;
  uint32_t j = *(const uint32_t *) right;
  const struct mp_usage *a = &forest->nodes.at[i].usage;
  const struct mp_usage *b = &forest->nodes.at[j].usage;
  int order = MP_COMPARE ((double) a->accesses / (double) a->weighted_bytes,
                          (double) b->accesses / (double) b->weighted_bytes);
  return order ? order : MP_COMPARE (i, j);
}

/* Give the cold heap to the leaves of FOREST that are cold among SAMPLES, the
   least accessed first, as far as the budget goes.  Give the mostly idle heap
   to the others that qualify.  */

static void
label_leaves (struct mp_forest *forest, const struct mp_samples *samples)
{
  mp_indices cold = { 0 };
  for (size_t i = 0; i < forest->nodes.length; i++)
    {
      struct mp_tree_node *node = &forest->nodes.at[i];
      if (node->frame != MP_NONE
          || node->usage.idle_bytes < samples->min_bytes)
        continue;
      if (mp_group_is_mostly_idle (&node->usage, samples->totals,
                                   &samples->heap))
        node->heap = MP_MOSTLY_IDLE_HEAP;
      if (mp_group_is_cold (&node->usage, samples->totals, &samples->heap))
        MP_PUSH (cold, i);
    }
  if (cold.length)
    qsort_r (cold.at, cold.length, sizeof *cold.at, compare_density, forest);
  uint64_t budget = mp_default_budget (samples->heap.accesses);
  for (size_t i = 0; i < cold.length; i++)
    {
      struct mp_tree_node *leaf = &forest->nodes.at[cold.at[i]];
      if (leaf->usage.accesses > budget)
        continue;
      budget -= leaf->usage.accesses;
      leaf->heap = MP_COLD_HEAP;
    }
  MP_RELEASE (cold);
}

/* Replace by a leaf each part of the subtree INDEX of FOREST whose leaves all
   have one heap.  Return the number of inner nodes that remain.  */

static uint32_t
prune (struct mp_forest *forest, uint32_t index)
{
  struct mp_tree_node *node = &forest->nodes.at[index];
  if (node->frame == MP_NONE)
    return 0;
  uint32_t below
      = prune (forest, node->absent) + prune (forest, node->present);
  uint32_t heap = forest->nodes.at[node->absent].heap;
  if (below || heap != forest->nodes.at[node->present].heap)
    return below + 1;
  node->frame = MP_NONE;
  node->heap = heap;
  return 0;
}

/* Return the placed leaf with the fewest idle bytes in the subtree INDEX of
   FOREST, or NULL.  */

static struct mp_tree_node *
smallest_placed_leaf (struct mp_forest *forest, uint32_t index)
{
  struct mp_tree_node *node = &forest->nodes.at[index];
  if (node->frame == MP_NONE)
    return node->heap == MP_DEFAULT_HEAP ? NULL : node;
  struct mp_tree_node *a = smallest_placed_leaf (forest, node->absent);
  struct mp_tree_node *b = smallest_placed_leaf (forest, node->present);
  return !a || (b && b->usage.idle_bytes < a->usage.idle_bytes) ? b : a;
}

void
mp_grow_forest (const struct mp_samples *samples,
                const struct mp_frame_traits *traits, struct mp_forest *forest)
{
  struct grower grower = start_growing (samples, traits, forest);
  for (size_t i = 0; i < samples->sites.length; i++)
    grow_tree (&grower, i);
  stop_growing (&grower);
  label_leaves (forest, samples);
  for (size_t i = 0; i < samples->sites.length; i++)
    while (prune (forest, i) > MAX_FINAL_TESTS)
      smallest_placed_leaf (forest, i)->heap = MP_DEFAULT_HEAP;
}

/* Return the value of the subtree INDEX of FOREST, the trees for SAMPLES.
   MARKED says whether the path to it requires a mark.  */

static double
tree_value (const struct mp_forest *forest, const struct mp_samples *samples,
            uint32_t index, bool marked)
{
  const struct mp_tree_node *node = &forest->nodes.at[index];
  const struct mp_usage *usage = &node->usage;
  if (node->frame != MP_NONE)
    return tree_value (forest, samples, node->absent, marked)
           + tree_value (forest, samples, node->present, true);
  if (node->heap == MP_DEFAULT_HEAP)
    return 0;
  bool cold = node->heap == MP_COLD_HEAP;
  double bytes
      = (double) (usage->idle_bytes - usage->cold_bytes)
        + (double) usage->cold_bytes * (cold ? 1 : MOSTLY_IDLE_DISCOUNT);
  return bytes * (marked ? 1 : UNMARKED_DISCOUNT)
         - (cold ? IMPURITY_PENALTY : MOSTLY_IDLE_IMPURITY_PENALTY)
               * ((double) (usage->bytes - usage->idle_bytes)
                  - (double) usage->uncertain_bytes)
         - ACCESS_PENALTY * bytes_per_access (samples)
               * (double) (usage->accesses - usage->idle_accesses);
}

double
mp_forest_value (const struct mp_forest *forest,
                 const struct mp_samples *samples)
{
  double value = 0;
  for (size_t i = 0; i < samples->sites.length; i++)
    value += tree_value (forest, samples, i, false);
  return value;
}

void
mp_forest_release (struct mp_forest *forest)
{
  for (size_t i = 0; i < forest->nodes.length; i++)
    {
      MP_RELEASE (forest->nodes.at[i].samples);
      MP_RELEASE (forest->nodes.at[i].splits);
    }
  MP_RELEASE (forest->nodes);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* busy-groups.c -- give the busy groups of a groups rule their pools.

   A pool pays in two ways.  Blocks that are walked together become neighbours,
   and blocks that die together leave whole chunks free, which are then handed
   out in address order again.  Both need blocks of like lifetime and use to be
   kept from the others.  So each context with small blocks gets a label, from
   its lifetime and its access density, and the trees grow to separate the
   labels.  Only blocks of one size class can become neighbours, so each class
   is a stratum.  The leaves with the most live bytes then get a pool each, and
   the rest share two.  */

#include "profile/classify/pools.h"

#include "profile/classify/groups.h"

#include <float.h>

enum
{
  /* With fewer small blocks, a program cannot win back the pools' memory.  */
  MIN_ALLOCATIONS = 10000,
  /* A site needs one in this many of them.  */
  SITE_SHARE = 4096,
  /* A test must separate one in this many of them; with a new mark, one in the
     second number.  */
  TEST_SHARE = 1024,
  MARK_SHARE = 128,
  /* A pool of its own takes this many live bytes, and this share of all.  */
  MIN_OWN_BYTES = 64 * 1024,
  OWN_SHARE = 128,
  /* The most tests that are added to one tree.  */
  MAX_NEW_TESTS = 16,
  SIZE_CLASS_BYTES = 16
};

/* The shares of the run that divide short, medium and long lives.  */
#define SHORT_LIFE 0.01
#define LONG_LIFE 0.25

/* What one execution of a mark costs, in allocations that it separates.  */
#define EXECUTION_COST 0.5

enum label
{
  SHORT_LIVED,
  MEDIUM_SPARSE,
  MEDIUM_DENSE,
  LONG_SPARSE,
  LONG_DENSE,
  /* What is live at the end would keep the chunks of the others in RAM.  */
  SURVIVING_SPARSE,
  SURVIVING_DENSE
};

/* Sums over contexts that may get a pool.  */
struct sums
{
  double allocations, short_lived, live_bytes;
  /* The accesses to those that are not short-lived.  */
  double accesses;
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

/* Add to SUMS the contexts of FOREST's leaf INDEX that may get a pool.  */

static void
add_leaf (struct sums *sums, const struct mp_forest *forest, uint32_t index)
{
  const struct mp_tree_node *leaf = &forest->nodes.at[index];
  for (uint32_t i = 0;
       leaf->heap == MP_DEFAULT_HEAP && i < leaf->contexts.count; i++)
    {
      const struct mp_context *context = mp_node_context (forest, leaf, i);
      if (!mp_fits_pool (context))
        continue;
      sums->allocations += (double) context->counters[MP_COUNT];
      sums->live_bytes += live_bytes (context);
      if (lifetime (context) < SHORT_LIFE)
        sums->short_lived += (double) context->counters[MP_COUNT];
      else
        sums->accesses += (double) context->counters[MP_ACCESSES];
    }
}

/* Return CONTEXT as an example, among contexts with the sums ALL.  */

static struct mp_example
describe (const struct mp_context *context, const struct sums *all)
{
  if (!mp_fits_pool (context))
    return (struct mp_example){ 0 };
  const uint64_t *counters = context->counters;
  bool dense = (double) counters[MP_ACCESSES] * (all->live_bytes + 1)
               > all->accesses * live_bytes (context);
  return (struct mp_example){
    .weight = (double) counters[MP_COUNT],
    .label = lifetime (context) < SHORT_LIFE ? SHORT_LIVED
             : counters[MP_LEAKED_BYTES] > counters[MP_BYTES] / 2
                 ? (dense ? SURVIVING_DENSE : SURVIVING_SPARSE)
             : lifetime (context) < LONG_LIFE
                 ? (dense ? MEDIUM_DENSE : MEDIUM_SPARSE)
                 : (dense ? LONG_DENSE : LONG_SPARSE),
    .stratum = (counters[MP_BYTES] / counters[MP_COUNT] + SIZE_CLASS_BYTES - 1)
               / SIZE_CLASS_BYTES
  };
}

/* Give pools to the LEAVES of FOREST, whose contexts have the sums ALL.  */

static void
assign_pools (struct mp_forest *forest, const mp_indices *leaves,
              const struct sums *all)
{
  struct sums *sums = XCNEWVEC (struct sums, leaves->length);
  struct sums *sites = XCNEWVEC (struct sums, forest->roots);
  for (size_t i = 0; i < leaves->length; i++)
    {
      add_leaf (&sums[i], forest, leaves->at[i]);
      add_leaf (&sites[forest->nodes.at[leaves->at[i]].root], forest,
                leaves->at[i]);
    }
  for (size_t i = 0; i < leaves->length; i++)
    {
      struct mp_tree_node *leaf = &forest->nodes.at[leaves->at[i]];
      if (sums[i].allocations > 0
          && sites[leaf->root].allocations * SITE_SHARE >= all->allocations)
        leaf->heap = 2 * sums[i].short_lived > sums[i].allocations
                         ? MP_SHORT_LIVED_POOL
                         : MP_LONG_LIVED_POOL;
      else
        sums[i].live_bytes = 0;
    }
  for (uint32_t pool = MP_FIRST_OWN_POOL; mp_is_busy_pool (pool); pool++)
    {
      size_t largest = 0;
      for (size_t i = 1; i < leaves->length; i++)
        if (sums[i].live_bytes > sums[largest].live_bytes)
          largest = i;
      if (sums[largest].live_bytes < MIN_OWN_BYTES
          || sums[largest].live_bytes * OWN_SHARE < all->live_bytes)
        break;
      forest->nodes.at[leaves->at[largest]].heap = pool;
      sums[largest].live_bytes = 0;
    }
  free (sites);
  free (sums);
}

void
mp_place_busy_groups (struct mp_forest *forest)
{
  const struct mp_training *training = forest->training;
  struct sums all = { 0 };
  mp_indices leaves = { 0 };
  mp_list_leaves (forest, &leaves);
  for (size_t i = 0; i < leaves.length; i++)
    add_leaf (&all, forest, leaves.at[i]);
  if (all.allocations >= MIN_ALLOCATIONS)
    {
      struct mp_example *examples
          = XNEWVEC (struct mp_example, training->context_count);
      for (uint32_t i = 0; i < training->context_count; i++)
        examples[i] = describe (&training->contexts[i], &all);
      mp_grow_forest (forest,
                      &(struct mp_objective){
                          .examples = examples,
                          .min_test_gain = all.allocations / TEST_SHARE,
                          .min_mark_gain = all.allocations / MARK_SHARE,
                          .execution_cost = EXECUTION_COST,
                          .max_mark_cost = DBL_MAX,
                          .max_tests = MAX_NEW_TESTS });
      free (examples);
      mp_list_leaves (forest, &leaves);
      assign_pools (forest, &leaves, &all);
      mp_prune_forest (forest);
    }
  MP_RELEASE (leaves);
}

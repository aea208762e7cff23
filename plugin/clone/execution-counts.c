/* SPDX-License-Identifier: GPL-3.0-or-later */
/* execution-counts.c -- divide the execution counts of -fprofile-use among
   clones.

   GCC's profile has no contexts.  So every clone of a function is taken to
   behave like the whole: one that gets a tenth of the entries makes a tenth of
   each call.  A clone gets what the calls that lead to it bring, and the
   original keeps the rest.  */
#include "plugin/clone/clones.h"

/* Recursion makes the equations cyclic, and they are solved by iteration.  */
enum
{
  ROUNDS = 32
};

/* The clone CALLER reaches the clone CALLEE by a call that all clones
   together make COUNT times.  */
struct flow
{
  uint32_t caller, callee;
  uint64_t count;
};

typedef MP_VEC (struct flow) flows;

/* Order the flows LEFT and RIGHT by callee, then by caller.  */

static int
compare_flows (const void *left, const void *right)
{
  const struct flow *a = left;
  const struct flow *b = right;
  return MP_COMPARE (mp_pair (a->callee, a->caller),
                     mp_pair (b->callee, b->caller));
}

/* Return the calls of PROGRAM and CLONING that ran and go to clones, ordered
   by clone.  */

static flows
list_flows (const struct mp_program *program, const struct mp_clones *cloning)
{
  flows all = { 0 };
  mp_actions actions = { 0 };
  for (uint32_t clone = 0; clone < cloning->clones.length; clone++)
    {
      uint32_t function = cloning->clones.at[clone].function;
      if (!program->functions.at[function].count)
        continue;
      mp_redirect_actions (cloning, clone, &actions);
      for (size_t i = 0; i < actions.length; i++)
        MP_PUSH (all,
                 (struct flow){ clone, actions.at[i].clone,
                                program->calls.at[actions.at[i].call].count });
    }
  MP_RELEASE (actions);
  MP_SORT (all, compare_flows);
  return all;
}

/* Move to each clone in CLONING of PROGRAM the part of its original's SHARES
   that ALL the flows now bring it.  */

static void
propagate (const struct mp_program *program, const struct mp_clones *cloning,
           const flows *all, double *shares)
{
  for (size_t i = 0; i < all->length;)
    {
      uint32_t clone = all->at[i].callee;
      uint32_t original = cloning->clones.at[clone].function;
      double entries = 0;
      for (; i < all->length && all->at[i].callee == clone; i++)
        entries += shares[all->at[i].caller] * (double) all->at[i].count;
      double total = (double) program->functions.at[original].count;
      double available = shares[original] + shares[clone];
      shares[clone]
          = entries < available * total ? entries / total : available;
      shares[original] = available - shares[clone];
    }
}

uint64_t *
mp_estimate_counts (const struct mp_program *program,
                    const struct mp_clones *cloning)
{
  size_t clones = cloning->clones.length;
  double *shares = XCNEWVEC (double, clones);
  for (size_t i = 0; i < program->functions.length; i++)
    shares[i] = 1;
  flows all = list_flows (program, cloning);
  for (int round = 0; round < ROUNDS; round++)
    propagate (program, cloning, &all, shares);

  uint64_t *counts = XNEWVEC (uint64_t, clones);
  for (size_t i = 0; i < clones; i++)
    {
      uint64_t total
          = program->functions.at[cloning->clones.at[i].function].count;
      counts[i] = (uint64_t) (shares[i] * (double) total + 0.5);
      counts[i] += total && !counts[i];
    }
  MP_RELEASE (all);
  free (shares);
  return counts;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lcs.c -- the alignment of sequences, against a search of them all.  */
#include "profile/merge/lcs.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"

enum
{
  LONGEST = 6
};

struct problem
{
  uint32_t before, after;
  unsigned worths[LONGEST][LONGEST];
  /* The best total so far, and the matches on which its alignments agree.  */
  int best;
  uint32_t agreed[LONGEST];
};

/* The mp_score_fn for DATA, a problem.  */

static unsigned
score (const void *data, uint32_t before, uint32_t after)
{
  return ((const struct problem *) data)->worths[before][after];
}

/* Try in PROBLEM each way to go on from the element INDEX and the match
   FIRST, after MATCHES that are score TOTAL.  */

static void
search (struct problem *problem, uint32_t index, uint32_t first,
        uint32_t *matches, int total)
{
  if (index == problem->before)
    {
      for (uint32_t i = 0; i < index && total >= problem->best; i++)
        problem->agreed[i]
            = total > problem->best || problem->agreed[i] == matches[i]
                  ? matches[i]
                  : MP_AMBIGUOUS_MATCH;
      if (total > problem->best)
        problem->best = total;
      return;
    }
  matches[index] = MP_NONE;
  search (problem, index + 1, first, matches, total);
  for (uint32_t j = first; j < problem->after; j++)
    if (problem->worths[index][j])
      {
        matches[index] = j;
        search (problem, index + 1, j + 1, matches,
                total + (int) problem->worths[index][j]);
      }
}

TEST (a_pair_counts_only_if_every_best_alignment_has_it)
{
  struct world world = { .random = 1 };
  for (int round = 0; round < 3000; round++)
    {
      struct problem problem = { .best = -1 };
      uint32_t matches[LONGEST];
      problem.before = world_random (&world, LONGEST + 1);
      problem.after = world_random (&world, LONGEST + 1);
      for (uint32_t i = 0; i < LONGEST * LONGEST; i++)
        problem.worths[i / LONGEST][i % LONGEST]
            = world_random (&world, 2) ? 0 : 1 + world_random (&world, 3);
      search (&problem, 0, 0, matches, 0);
      mp_longest_common_subsequence (problem.before, problem.after, score,
                                     &problem, matches);
      for (uint32_t i = 0; i < problem.before; i++)
        assert_int_equal (matches[i], problem.agreed[i]);
    }
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* align.c -- the alignment of sequences, against a search of them all.  */
#include "plugin/correlate/lcs.h"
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
  /* The best total so far, and the partners on which its alignments agree.  */
  int best;
  uint32_t agreed[LONGEST];
};

/* The mp_worth_fn for DATA, a problem.  */

static unsigned
worth (const void *data, uint32_t before, uint32_t after)
{
  return ((const struct problem *) data)->worths[before][after];
}

/* Try in PROBLEM each way to go on from the element INDEX and the partner
   FIRST, after PARTNERS that are worth TOTAL.  */

static void
search (struct problem *problem, uint32_t index, uint32_t first,
        uint32_t *partners, int total)
{
  if (index == problem->before)
    {
      for (uint32_t i = 0; i < index && total >= problem->best; i++)
        problem->agreed[i]
            = total > problem->best || problem->agreed[i] == partners[i]
                  ? partners[i]
                  : MP_UNDECIDED;
      if (total > problem->best)
        problem->best = total;
      return;
    }
  partners[index] = MP_NONE;
  search (problem, index + 1, first, partners, total);
  for (uint32_t j = first; j < problem->after; j++)
    if (problem->worths[index][j])
      {
        partners[index] = j;
        search (problem, index + 1, j + 1, partners,
                total + (int) problem->worths[index][j]);
      }
}

TEST (a_pair_counts_only_if_every_best_alignment_has_it)
{
  struct world world = { .random = 1 };
  for (int round = 0; round < 3000; round++)
    {
      struct problem problem = { .best = -1 };
      uint32_t partners[LONGEST];
      problem.before = world_random (&world, LONGEST + 1);
      problem.after = world_random (&world, LONGEST + 1);
      for (uint32_t i = 0; i < LONGEST * LONGEST; i++)
        problem.worths[i / LONGEST][i % LONGEST]
            = world_random (&world, 2) ? 0 : 1 + world_random (&world, 3);
      search (&problem, 0, 0, partners, 0);
      mp_align (problem.before, problem.after, worth, &problem, partners);
      for (uint32_t i = 0; i < problem.before; i++)
        assert_int_equal (partners[i], problem.agreed[i]);
    }
}

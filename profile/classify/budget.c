/* SPDX-License-Identifier: GPL-3.0-or-later */
/* budget.c -- the part of the budget rule that needs the whole profile.

   The rule takes long-lived contexts as cold, the least accessed first, until
   their accesses reach a given share of all heap accesses: the budget.
   Contexts are ranked here by access density, which is accesses per
   lifetime-weighted byte.  Each one records the total accesses of all that are
   no denser than itself.  A compilation can then apply any budget by looking
   at that context alone.  */
#include "profile/classify/budget.h"
#include <assert.h>

enum
{
  /* The heap as a whole must be this many times denser than a candidate.
     Otherwise the budget would be spent even on a heap that is equally hot
     throughout.  */
  MIN_DENSITY_RATIO = 4,
  /* Initializing an allocation takes one access for each word.  */
  WORD_BYTES = 8,
  /* A shorter wall-clock lifetime may be due to scheduling delays alone.  */
  MIN_WALL_LIFETIME_MS = 100,
  /* The default of cold-budget.  */
  DEFAULT_BUDGET_PERCENT = 3,
  PERCENT = 100
};

__extension__ typedef unsigned __int128 wide;

/* A context that may be cold, or the sums over all contexts.  */
struct candidate
{
  /* The result of mp_charged_accesses.  */
  uint64_t accesses;
  /* The lifetime-weighted bytes, in the clock that make_candidate chose.  */
  uint64_t weighted_bytes;
  /* The context, or NULL for the sums.  */
  struct mp_context *context;
};

/* Return whether CANDIDATE lives for a large part of the run.  */

static bool
long_lived (const struct candidate *candidate)
{
  return (wide) candidate->weighted_bytes
             * (unsigned) (1 / MP_MIN_SHARE_OF_RUN)
         >= (wide) candidate->context->counters[MP_BYTES]
                * MP_WEIGHTED_BYTES_SCALE;
}

uint64_t
mp_charged_accesses (const struct mp_context *context)
{
  uint64_t initialization = context->counters[MP_BYTES] / WORD_BYTES;
  uint64_t accesses = context->counters[MP_ACCESSES];
  return accesses > initialization ? accesses - initialization : 0;
}

/* Return CONTEXT as a candidate.  Lifetimes are measured in logical time,
   which does not depend on the load of the machine.  But an allocation that
   outlasts a long wait is long-lived too, so wall-clock time is the second
   choice.  */

static struct candidate
make_candidate (struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  struct candidate candidate
      = { mp_charged_accesses (context), counters[MP_LOGICAL_WEIGHTED_BYTES],
          context };
  if (counters[MP_LIFETIME_MS]
          >= (wide) counters[MP_COUNT] * MIN_WALL_LIFETIME_MS
      && !long_lived (&candidate))
    candidate.weighted_bytes = counters[MP_WALL_WEIGHTED_BYTES];
  return candidate;
}

uint64_t
mp_budget_weighted_bytes (const struct mp_context *context)
{
  struct mp_context copy = *context;
  return make_candidate (&copy).weighted_bytes;
}

double
mp_share_of_run (const struct mp_context *context)
{
  double bytes = (double) context->counters[MP_BYTES];
  return bytes > 0 ? (double) mp_budget_weighted_bytes (context)
                         / MP_WEIGHTED_BYTES_SCALE / bytes
                   : 0;
}

double
mp_budget_density (const struct mp_context *context)
{
  struct mp_context copy = *context;
  struct candidate candidate = make_candidate (&copy);
  return (double) candidate.accesses * MP_WEIGHTED_BYTES_SCALE
         / (double) (candidate.weighted_bytes ? candidate.weighted_bytes : 1);
}

/* Compare the access densities of the candidates LEFT and RIGHT.  */

static int
compare_density (const void *left, const void *right)
{
  const struct candidate *a = left;
  const struct candidate *b = right;
  return MP_COMPARE ((wide) a->accesses * b->weighted_bytes,
                     (wide) b->accesses * a->weighted_bytes);
}

/* Return whether CANDIDATE may be cold in a heap whose sums are HEAP.  */

static bool
eligible (const struct candidate *candidate, const struct candidate *heap)
{
  const uint64_t *counters = candidate->context->counters;
  return !(candidate->context->flags & MP_CONTEXT_PARTIAL)
         && counters[MP_COUNT] && candidate->weighted_bytes
         && long_lived (candidate)
         && (wide) candidate->accesses * heap->weighted_bytes
                <= (wide) heap->accesses * candidate->weighted_bytes
                       / MIN_DENSITY_RATIO;
}

uint64_t
mp_rank_for_budget (struct mp_context *contexts, size_t count)
{
  struct candidate heap = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      struct candidate candidate = make_candidate (&contexts[i]);
      heap.accesses = mp_saturating_add (heap.accesses, candidate.accesses);
      heap.weighted_bytes
          = mp_saturating_add (heap.weighted_bytes, candidate.weighted_bytes);
      contexts[i].budget_needed = UINT64_MAX;
    }

  MP_VEC (struct candidate) ranked = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      struct candidate candidate = make_candidate (&contexts[i]);
      if (eligible (&candidate, &heap))
        MP_PUSH (ranked, candidate);
    }
  MP_SORT (ranked, compare_density);

  /* Contexts of equal density become cold at the same budget.  */
  uint64_t spent = 0;
  for (size_t first = 0, end = 0; first < ranked.length;)
    {
      for (; end < ranked.length
             && !compare_density (&ranked.at[first], &ranked.at[end]);
           end++)
        spent = mp_saturating_add (spent, ranked.at[end].accesses);
      for (; first < end; first++)
        ranked.at[first].context->budget_needed = spent;
    }
  assert (spent <= heap.accesses);
  MP_RELEASE (ranked);
  return heap.accesses;
}

uint64_t
mp_default_budget (uint64_t total)
{
  return (wide) total * DEFAULT_BUDGET_PERCENT / PERCENT;
}

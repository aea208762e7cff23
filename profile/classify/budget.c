/* SPDX-License-Identifier: GPL-3.0-or-later */
/* budget.c -- the part of the budget rule that needs the whole profile.
   Long-lived contexts are ranked by their accesses for each byte and unit of
   lifetime.  Each is told the accesses of all that rank no higher, so that a
   compilation can apply any budget by looking at that context alone.  */
#include "profile/classify/budget.h"

enum
{
  /* A candidate is this many times less busy than the heap at large, lest the
     budget be spent on a heap that is equally hot throughout.  */
  LEAST_CONTRAST = 4,
  /* Filling a block takes one access for each word.  */
  WORD_BYTES = 8,
  /* A shorter wall-clock lifetime may be the scheduler's doing.  */
  LEAST_TRUSTED_MS = 100
};

__extension__ typedef unsigned __int128 wide;

struct candidate
{
  uint64_t accesses, residency;
  struct mp_context *context;
};

/* Return whether CANDIDATE lives for a large part of the run.  */

static bool
long_lived (const struct candidate *candidate)
{
  return (wide) candidate->residency * (unsigned) (1 / MP_LEAST_SHARE_OF_RUN)
         >= (wide) candidate->context->counters[MP_BYTES]
                * MP_WEIGHTED_BYTES_SCALE;
}

uint64_t
mp_charged_accesses (const struct mp_context *context)
{
  uint64_t filling = context->counters[MP_BYTES] / WORD_BYTES;
  uint64_t accesses = context->counters[MP_ACCESSES];
  return accesses > filling ? accesses - filling : 0;
}

/* Return what the rule needs to know of CONTEXT.  The measure of lifetime is
   work, which a loaded machine does not change, but a block that outlasts a
   long wait is long-lived too.  */

static struct candidate
assess (struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  struct candidate candidate
      = { mp_charged_accesses (context), counters[MP_LOGICAL_WEIGHTED_BYTES],
          context };
  if (counters[MP_LIFETIME_MS] >= (wide) counters[MP_COUNT] * LEAST_TRUSTED_MS
      && !long_lived (&candidate))
    candidate.residency = counters[MP_WALL_WEIGHTED_BYTES];
  return candidate;
}

double
mp_share_of_run (const struct mp_context *context)
{
  struct mp_context copy = *context;
  double bytes = (double) context->counters[MP_BYTES];
  return bytes > 0 ? (double) assess (&copy).residency
                         / MP_WEIGHTED_BYTES_SCALE / bytes
                   : 0;
}

double
mp_budget_density (const struct mp_context *context)
{
  struct mp_context copy = *context;
  struct candidate candidate = assess (&copy);
  return (double) candidate.accesses * MP_WEIGHTED_BYTES_SCALE
         / (double) (candidate.residency ? candidate.residency : 1);
}

/* Compare the access densities of the candidates LEFT and RIGHT.  */

static int
compare_density (const void *left, const void *right)
{
  const struct candidate *a = left;
  const struct candidate *b = right;
  return MP_COMPARE ((wide) a->accesses * b->residency,
                     (wide) b->accesses * a->residency);
}

/* Return whether CANDIDATE may be cold in a heap whose sums are HEAP.  */

static bool
eligible (const struct candidate *candidate, const struct candidate *heap)
{
  const uint64_t *counters = candidate->context->counters;
  return !(candidate->context->flags & MP_CONTEXT_PARTIAL)
         && counters[MP_COUNT] && candidate->residency
         && long_lived (candidate)
         && (wide) candidate->accesses * heap->residency
                <= (wide) heap->accesses * candidate->residency
                       / LEAST_CONTRAST;
}

uint64_t
mp_rank_for_budget (struct mp_context *contexts, size_t count)
{
  struct candidate heap = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      struct candidate candidate = assess (&contexts[i]);
      heap.accesses = mp_saturating_add (heap.accesses, candidate.accesses);
      heap.residency = mp_saturating_add (heap.residency, candidate.residency);
      contexts[i].budget_needed = UINT64_MAX;
    }

  MP_VEC (struct candidate) ranked = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      struct candidate candidate = assess (&contexts[i]);
      if (eligible (&candidate, &heap))
        MP_PUSH (ranked, candidate);
    }
  MP_SORT (ranked, compare_density);

  /* Equally dense contexts stand or fall together.  */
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
  MP_RELEASE (ranked);
  return heap.accesses;
}

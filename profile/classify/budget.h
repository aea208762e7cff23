/* SPDX-License-Identifier: GPL-3.0-or-later */
/* budget.h -- the part of the budget rule that needs the whole profile.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_BUDGET_H
#define MEMPROF_PROFILE_CLASSIFY_BUDGET_H

#include "profile/indexed/read.h"

/* Return the accesses of CONTEXT that count against the budget.  Those that
   initialize each allocation are left out, since they cost the same wherever
   it is placed.  */
extern uint64_t mp_charged_accesses (const struct mp_context *context);

/* A context can be cold only if its bytes live, on average, for at least this
   share of the run.  */
#define MP_MIN_SHARE_OF_RUN 0.25

/* Return the share of the run for which the bytes of CONTEXT live, and their
   charged accesses per byte and run.  These are only for display; the rule
   itself uses exact arithmetic.  */
extern double mp_share_of_run (const struct mp_context *context);
extern double mp_budget_density (const struct mp_context *context);

/* Set budget_needed in each of the COUNT CONTEXTS.  Return the total of their
   charged accesses, of which the budget is a percentage.  */
extern uint64_t mp_rank_for_budget (struct mp_context *contexts, size_t count);

/* The sums by which a group of contexts is judged.  */
struct mp_usage
{
  /* The bytes, and those of them that are cold at the default budget.  */
  uint64_t bytes, cold_bytes;
  /* The bytes of long-lived contexts that are not cold, but have so few
     accesses that this may be an error of sampling.  */
  uint64_t uncertain_bytes;
  /* The charged accesses, and those of them that go to the cold bytes.  */
  uint64_t accesses, cold_accesses;
  /* The lifetime-weighted bytes.  */
  uint64_t weighted_bytes;
};

/* Return the accesses that the default budget allows out of TOTAL.  */
extern uint64_t mp_default_budget (uint64_t total);

/* Return the usage of CONTEXT, in a profile with TOTAL charged accesses.  */
extern struct mp_usage mp_context_usage (const struct mp_context *context,
                                         uint64_t total);

/* Add PART to *SUM.  */
extern void mp_add_usage (struct mp_usage *sum, const struct mp_usage *part);

/* Return whether GROUP is cold as a whole, in a profile whose sums are HEAP:
   95% of its bytes are cold and 99% are cold or uncertain, and
   together they are long-lived, rarely accessed and within the default budget.
 */
extern bool mp_group_is_cold (const struct mp_usage *group,
                              const struct mp_usage *heap);

#endif

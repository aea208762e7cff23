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

/* Return the lifetime-weighted bytes of CONTEXT, by the clock that the rule
   uses for it.  */
extern uint64_t mp_budget_weighted_bytes (const struct mp_context *context);

/* Set budget_needed in each of the COUNT CONTEXTS.  Return the total of their
   charged accesses, of which the budget is a percentage.  */
extern uint64_t mp_rank_for_budget (struct mp_context *contexts, size_t count);

/* Return the accesses that the default budget allows out of TOTAL.  */
extern uint64_t mp_default_budget (uint64_t total);

#endif

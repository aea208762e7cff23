/* SPDX-License-Identifier: GPL-3.0-or-later */
/* budget.h -- the part of the budget rule that needs the whole profile.  */
#ifndef MEMPROF_PROFILE_CLASSIFY_BUDGET_H
#define MEMPROF_PROFILE_CLASSIFY_BUDGET_H

#include "profile/indexed/read.h"

/* Return the accesses of CONTEXT that the rule counts.  Writing a block once
   is not charged, since that costs the same wherever it lives.  */
extern uint64_t mp_charged_accesses (const struct mp_context *context);

/* A candidate's bytes live for at least this share of the run.  */
#define MP_LEAST_SHARE_OF_RUN 0.25

/* Return the share of the run for which the bytes of CONTEXT live, and their
   charged accesses per byte and run.  These are for showing, and the rule
   itself is exact.  */
extern double mp_share_of_run (const struct mp_context *context);
extern double mp_budget_density (const struct mp_context *context);

/* Set budget_needed in each of the COUNT CONTEXTS, and return the accesses
   of which the budget is a share.  */
extern uint64_t mp_rank_for_budget (struct mp_context *contexts, size_t count);

#endif

/* budget.h -- the part of the budget rule that needs the whole profile.  */
#ifndef MEMPROF_BUDGET_H
#define MEMPROF_BUDGET_H

#include "profile/profile.h"

/* Return the accesses of CONTEXT that the rule counts.  Writing a block once
   is not charged, since that costs the same wherever it lives.  */
extern uint64_t mp_charged_accesses (const struct mp_context *context);

/* Set budget_needed in each of the COUNT CONTEXTS, and return the accesses
   of which the budget is a share.  */
extern uint64_t mp_rank_for_budget (struct mp_context *contexts, size_t count);

#endif

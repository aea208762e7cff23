/* budget.h -- the part of the budget rule that needs the whole profile.  */
#ifndef MEMPROF_BUDGET_H
#define MEMPROF_BUDGET_H

#include "profile/profile.h"

/* Set budget_needed in each of the COUNT CONTEXTS, and return the accesses
   of which the budget is a share.  */
extern uint64_t mp_rank_for_budget (struct mp_context *contexts, size_t count);

#endif

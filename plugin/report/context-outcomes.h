/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-outcomes.h -- what a plan does for each context.  */
#ifndef MEMPROF_PLUGIN_REPORT_CONTEXT_OUTCOMES_H
#define MEMPROF_PLUGIN_REPORT_CONTEXT_OUTCOMES_H

#include "plugin/clone/clones.h"

/* How a context fares at a callsite, in the order of precedence.  */
enum mp_precedence
{
  MP_BLOCKED,
  MP_AS_PLANNED,
  MP_UNREACHED,
  MP_DROPPED
};

struct mp_context_outcome
{
  uint64_t id;
  enum mp_precedence precedence;
  uint32_t depth, callsite, suffix, size_record;
};

typedef MP_VEC (struct mp_context_outcome) mp_context_outcomes;

/* Return an outcome for each context of PLAN, sorted by id.  Static functions
   of one name can give several contexts the same id.  */
extern mp_context_outcomes
mp_list_context_outcomes (const struct mp_plan *plan);

/* Return why the context of OUTCOME is cold and gets no cold hint in PLAN, or
   MP_REASON_OK.  Set *BLOCKER to the function that the reason names.  */
extern enum mp_reason mp_why_missed (const struct mp_plan *plan,
                                     const struct mp_context_outcome *outcome,
                                     const char **blocker);

#endif

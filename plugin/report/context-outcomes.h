/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-outcomes.h -- what a plan does for each context.  */
#ifndef MEMPROF_PLUGIN_REPORT_CONTEXT_OUTCOMES_H
#define MEMPROF_PLUGIN_REPORT_CONTEXT_OUTCOMES_H

#include "plugin/clone/plan.h"

/* How a context fares at a site, in the order of precedence.  */
enum mp_fate
{
  MP_HELD_UP,
  MP_AS_PLANNED,
  MP_UNREACHED,
  MP_DROPPED
};

struct mp_finding
{
  uint64_t id;
  enum mp_fate fate;
  uint32_t depth, site, tail, entry;
};

typedef MP_VEC (struct mp_finding) mp_findings;

/* Return a finding for each context of PLAN, sorted by id.  Static functions
   of one name can give several contexts the same id.  */
extern mp_findings mp_list_findings (const struct mp_plan *plan);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hint-outcome.h -- compare the hints that allocations got with how they
   behaved.  */
#ifndef MEMPROF_TOOLS_SUPPORT_HINT_OUTCOME_H
#define MEMPROF_TOOLS_SUPPORT_HINT_OUTCOME_H

#include "tools/support/profile-view.h"

enum hint_outcome
{
  /* A true positive.  */
  COLD_AND_HINTED,
  /* A false negative.  */
  COLD_NOT_HINTED,
  /* A false positive.  */
  HINTED_NOT_COLD,
  HINT_OUTCOMES
};

/* Return the name of OUTCOME.  */
static inline const char *
outcome_name (enum hint_outcome outcome)
{
  return outcome == COLD_AND_HINTED   ? "Cold and hinted cold"
         : outcome == COLD_NOT_HINTED ? "Cold but missed"
                                      : "Hinted cold but not cold";
}

/* Return how many bytes of CONTEXT, which is that of ROW, have OUTCOME.  */
static inline uint64_t
outcome_bytes (const struct mp_context *context, const struct row *row,
               enum hint_outcome outcome)
{
  uint64_t bytes = context->counters[MP_BYTES];
  uint64_t hinted = context->counters[MP_COLD_HINTED_BYTES];
  if (outcome == COLD_NOT_HINTED)
    return row->type == MP_COLD && bytes > hinted ? bytes - hinted : 0;
  return row->hint_is_right == (outcome == COLD_AND_HINTED) ? hinted : 0;
}

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-log.c -- what matching did with each context, for report/ to print. */
#include "plugin/match/match-log.h"

void
mp_log_allocation (struct mp_match_log *log,
                   const struct mp_context_query *query, enum mp_reason reason,
                   bool listed)
{
  for (size_t i = 0; (log->enabled || reason) && i < query->contexts.length;
       i++)
    MP_PUSH (log->contexts, (struct mp_logged_context){
                                query->contexts.at[i].context,
                                query->frames.length, reason, listed });
}

void
mp_log_call (struct mp_match_log *log, const struct mp_context_query *query)
{
  if (!log->enabled || !query->frames.length)
    return;
  MP_PUSH (log->calls,
           (struct mp_span){ log->frames.length, query->frames.length });
  for (size_t i = 0; i < query->frames.length; i++)
    MP_PUSH (log->frames, query->frames.at[i]);
}

void
mp_match_log_release (struct mp_match_log *log)
{
  MP_RELEASE (log->contexts);
  MP_RELEASE (log->calls);
  MP_RELEASE (log->frames);
}

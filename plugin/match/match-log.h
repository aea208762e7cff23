/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-log.h -- what matching did with each context, for report/ to print. */
#ifndef MEMPROF_PLUGIN_MATCH_MATCH_LOG_H
#define MEMPROF_PLUGIN_MATCH_MATCH_LOG_H

#include "plugin/match/context-query.h"

__BEGIN_DECLS

/* A context at an allocation, with the number of frames that it was matched
   by.  */
struct mp_logged_context
{
  uint32_t context, depth;
  /* Why it gets no callsite in the summary, or MP_REASON_OK.  */
  enum mp_reason reason;
  /* Whether print-match-info lists it.  */
  bool listed;
};

/* All zeros is a log that keeps only the contexts that were given up.  */
struct mp_match_log
{
  /* Whether anything will be printed.  */
  bool enabled;
  MP_VEC (struct mp_logged_context) contexts;
  /* The calls that contexts pass through, each as a span of FRAMES.  */
  MP_VEC (struct mp_span) calls;
  mp_indices frames;
  /* The marks of calls that no code can be put around.  */
  uint64_t unset_marks;
};

/* Add to LOG the contexts of QUERY, with REASON and LISTED as above.  */
extern void mp_log_allocation (struct mp_match_log *log,
                               const struct mp_context_query *query,
                               enum mp_reason reason, bool listed);

/* Add to LOG that contexts pass through the call of QUERY.  */
extern void mp_log_call (struct mp_match_log *log,
                         const struct mp_context_query *query);

/* Free the memory of LOG.  */
extern void mp_match_log_release (struct mp_match_log *log);

__END_DECLS

#endif

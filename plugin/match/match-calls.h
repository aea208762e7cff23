/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-calls.h -- match the calls of a unit against a profile.

   Calls are matched once, after early inlining, by their inline stacks.  Each
   copy of an allocation thus gets just the contexts that agree with it, in
   whatever order things were inlined, and the out-of-line original keeps all
   of its own.  What cloning needs goes into the summary, and what the user may
   want to be told goes into the log.  */
#ifndef MEMPROF_PLUGIN_MATCH_MATCH_CALLS_H
#define MEMPROF_PLUGIN_MATCH_MATCH_CALLS_H

#include "plugin/match/match-log.h"
#include "plugin/match/summary-builder.h"
#include "plugin/source/known-allocators.h"

__BEGIN_DECLS

/* Set the builder and the log, and the other members to zero.  */
struct mp_matcher
{
  struct mp_summary_builder builder;
  struct mp_match_log *log;
  /* Room to work in, for one call at a time.  */
  struct mp_context_query query;
  /* What mp_needs_region has found out.  */
  struct mp_map cold_frames;
};

struct mp_source_call
{
  /* Its frames in the source.  */
  const struct mp_inline_stack *stack;
  /* The function that it calls, if the source has that.  */
  const struct mp_source_function *target;
  /* The allocation function that it calls, or NULL.  */
  const struct mp_allocation_function *allocator;
  /* Whether it comes from a new-expression or std::allocator's builtin.  */
  bool from_new;
  /* Whether code can be put on both sides of it.  */
  bool wrappable;
  /* Whether it may call code that is built with the plugin.  */
  bool calls_back;
  /* The alignment that its result needs at most, or 0 if that is unknown or is
     not to be used.  */
  unsigned alignment;
};

/* Return whether the calls of FUNCTION are to be matched.  That is NULL if the
   source does not have it, and then it may be ARTIFICIAL.  ALLOCATOR is the
   allocation function that it defines, or NULL.  */
extern bool mp_wants_calls (const struct mp_source_function *function,
                            const struct mp_allocation_function *allocator,
                            bool artificial);

/* Return why what CALL allocates cannot get a hint with OPTIONS, or
   MP_REASON_OK.  */
extern enum mp_reason mp_why_not_hintable (const struct mp_options *options,
                                           const struct mp_source_call *call);

/* Return the callsite in MATCHER's summary for CALL, or MP_NONE if it lies on
   no context.  */
extern uint32_t mp_match_call (struct mp_matcher *matcher,
                               const struct mp_source_call *call);

/* Likewise for a hint region around CALL, or MP_NONE if it needs none.  */
extern uint32_t mp_match_region (struct mp_matcher *matcher,
                                 const struct mp_source_call *call);

/* Free what MATCHER holds of its own.  */
extern void mp_matcher_release (struct mp_matcher *matcher);

__END_DECLS

#endif

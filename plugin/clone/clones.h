/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clones.h -- a plan: the clones of each function, and the hint that each call
   passes.  */
#ifndef MEMPROF_PLUGIN_CLONE_CLONES_H
#define MEMPROF_PLUGIN_CLONE_CLONES_H

#include "plugin/clone/callgraph.h"
#include "plugin/summary/summary.h"

__BEGIN_DECLS

/* How a clone differs from its failure link at one call.  */
struct mp_redirection
{
  /* An index among the program's calls.  */
  uint32_t call;
  /* The function that the call would enter, and the clone of it that it enters
     instead.  Both are MP_NONE for an allocation that becomes cold.  */
  uint32_t target, clone;
};

/* A clone of a function.  As in LLVM, the original counts as one too.  */
struct mp_clone
{
  uint32_t function;
  /* The clone that it behaves like wherever it has no redirection, or MP_NONE
     for an original.  */
  uint32_t failure_link;
  /* Sorted by mp_compare_redirections.  */
  struct mp_span redirections;
};

struct mp_clones
{
  /* These start with each function's original, at the function's index.  */
  MP_VEC (struct mp_clone) clones;
  MP_VEC (struct mp_redirection) redirections;
  /* The bytes of code that they add.  */
  uint64_t growth;
};

/* What becomes of the cold contexts under a suffix.  */
struct mp_outcome
{
  /* Why they get no cold hint, or MP_REASON_OK.  */
  enum mp_reason reason;
  /* The function that cannot be cloned, or the frame at which the path
     ends.  */
  uint32_t blocker;
};

/* What becomes of an allocation's callsite.  */
struct mp_callsite_plan
{
  /* Whether a call has the callsite.  */
  bool live;
  /* Why its calls are left alone, or MP_REASON_OK.  */
  enum mp_reason untouched;
  /* Their type in the clones where no cold suffix ends.  */
  enum mp_type type;
  /* Whether that is cold by the cloning-cold-threshold.  */
  bool forced;
};

struct mp_plan
{
  /* What it was made from.  */
  const struct mp_summary *summary;
  const struct mp_program *program;
  const struct mp_options *options;
  struct mp_clones cloning;
  /* One for each suffix, and for each callsite.  */
  struct mp_outcome *outcomes;
  struct mp_callsite_plan *callsites;
  /* What the transform-limit counts.  */
  uint64_t transformations;
};

/* A change to one call: it passes the hint for TYPE if CLONE is MP_NONE,
   and else goes to that clone of its callee, or of one of its targets.  */
struct mp_action
{
  uint32_t call, clone;
  enum mp_type type;
};

typedef MP_VEC (struct mp_action) mp_actions;

/* Order the redirections LEFT and RIGHT by call and target.  */
extern int mp_compare_redirections (const void *left, const void *right);

/* Set *ACTIONS to the calls that CLONE among CLONING sends to clones.  */
extern void mp_redirect_actions (const struct mp_clones *cloning,
                                 uint32_t clone, mp_actions *actions);

/* Set *ACTIONS to all the changes in CLONE of PLAN, ordered by call.  */
extern void mp_plan_actions (const struct mp_plan *plan, uint32_t clone,
                             mp_actions *actions);

/* Return the redirection that CLONE among CLONING takes for CALL and TARGET,
   or NULL if it does as the unchanged program does.  */
extern const struct mp_redirection *
mp_find_redirection (const struct mp_clones *cloning, uint32_t clone,
                     uint32_t call, uint32_t target);

/* Free the memory of PLAN.  */
extern void mp_plan_release (struct mp_plan *plan);

/* Return how often each clone in CLONING of PROGRAM is entered, in an array
   that the caller frees.  A clone of a function that ran gets at least 1,
   since the figures are estimates and 0 would have it optimized for size.  */
extern uint64_t *mp_estimate_counts (const struct mp_program *program,
                                     const struct mp_clones *cloning);

__END_DECLS

#endif

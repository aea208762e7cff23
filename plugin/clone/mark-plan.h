/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mark-plan.h -- decide which marks are carried by clones.

   A mark can always be carried by the thread-local word.  If the call graph
   shows all that runs under it, clones can carry it for nothing instead: each
   function between the marked call and an allocation that tests the mark gets
   a clone for each set of marks that it can be entered with.  A recursive
   function's clone calls itself.  Such a mark is called static, and is never
   set or tested at run time.  */
#ifndef MEMPROF_PLUGIN_CLONE_MARK_PLAN_H
#define MEMPROF_PLUGIN_CLONE_MARK_PLAN_H

#include "plugin/clone/clones.h"
#include "plugin/summary/decision-tree.h"

__BEGIN_DECLS

/* Why a mark stays in the thread-local word.  */
enum mp_mark_outcome
{
  MP_MARK_STATIC,
  /* Its call is not in the program.  */
  MP_MARK_ELSEWHERE,
  /* Another unit or binary may have a copy of its call.  */
  MP_MARK_SHARED,
  /* A call under it has a callee that is not known, and may test it.  */
  MP_MARK_ESCAPES,
  MP_MARK_NOT_VERSIONABLE,
  MP_MARK_OVER_LIMIT,
  /* It is beyond the transform-limit, and is not set at all.  */
  MP_MARK_DROPPED,
  MP_MARK_OUTCOMES
};

/* The calls of its program refer to the summary's sites, or have MP_NONE.  */
struct mp_mark_plan
{
  const struct mp_summary *summary;
  const struct mp_program *program;
  const struct mp_options *options;
  /* The clones have no failure links but to their originals.  */
  struct mp_clones cloning;
  /* The static marks that each clone is entered with.  */
  MP_VEC (uint64_t) states;
  uint64_t static_marks, dropped_marks;
  enum mp_mark_outcome outcomes[MP_MAX_MARKS];
  /* For each site, whether it is an allocation beyond the transform-limit.  */
  bool *dropped_sites;
  /* What that limit counts.  */
  uint64_t transformations;
};

/* Make PLAN for SUMMARY and PROGRAM, with OPTIONS.  */
extern void mp_plan_marks (struct mp_mark_plan *plan,
                           const struct mp_summary *summary,
                           const struct mp_program *program,
                           const struct mp_options *options);

/* Return the site of CALL in PLAN.  One that has none is like an unmarked call
   that the profile does not know.  */
extern const struct mp_group_site *
mp_site_of (const struct mp_mark_plan *plan,
            const struct mp_program_call *call);

/* Return NULL if each static mark of PLAN reaches just the allocations under
   its call, or else a message that the caller frees.  */
extern char *mp_verify_mark_plan (const struct mp_mark_plan *plan);

/* Return the argument that the call of __memprof_set_marks at SITE has in
   PLAN, or 0 if the call is not needed.  */
extern uint64_t mp_dynamic_marks (const struct mp_mark_plan *plan,
                                  const struct mp_group_site *site);

/* Return the tree of the allocation CALL in CLONE of PLAN, which the caller
   frees.  Set *REASON to why it may not place all that the profile does, or to
   MP_REASON_OK.  */
extern char *mp_planned_tree (const struct mp_mark_plan *plan, uint32_t clone,
                              const struct mp_program_call *call,
                              enum mp_reason *reason);

/* Free the memory of PLAN.  */
extern void mp_mark_plan_release (struct mp_mark_plan *plan);

__END_DECLS

#endif

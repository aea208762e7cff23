/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan.h -- decide which functions to clone and which hint each call passes.

   The promise is that every profiled cold context gets the cold hint or an
   outcome that says why not, and that no other profiled context gets it.

   Cloning is string matching.  A pattern is a tail of frames that only cold
   contexts have.  routes.c follows each pattern from its allocation up through
   the calls that spell it.  versions.c then runs those routes from the top as
   an Aho-Corasick automaton: a function needs one version for each set of
   routes that can be under way when it is entered, and the empty set is the
   original, so callers that we cannot see need no change.  plan.c chooses the
   patterns that fit the growth limit.  */
#ifndef MEMPROF_PLUGIN_CLONE_PLAN_H
#define MEMPROF_PLUGIN_CLONE_PLAN_H

#include "plugin/clone/callgraph.h"
#include "plugin/summary/summary.h"

__BEGIN_DECLS

/* A version's difference from its base: CALL is cold if TARGET is MP_NONE,
   and else goes to VERSION where it would go to the function TARGET.  */
struct mp_step
{
  uint32_t call, target, version;
};

/* The versions start with each function's original, at the function's index.
   A clone behaves like its BASE but for its STEPS, which are sorted.  */
struct mp_version
{
  uint32_t function, base;
  struct mp_span steps;
};

struct mp_versions
{
  MP_VEC (struct mp_version) versions;
  MP_VEC (struct mp_step) steps;
  /* The size of the clones.  */
  uint64_t growth;
};

/* What becomes of the cold contexts under a tail.  */
struct mp_outcome
{
  enum mp_reason reason;
  /* The function that cannot be cloned, or the place that a route lacks.  */
  uint32_t culprit;
};

/* What becomes of an allocation's site.  */
struct mp_site_plan
{
  /* Whether a call has the site.  */
  bool live;
  /* Why its calls are left alone, or MP_HINTED.  */
  enum mp_reason untouched;
  /* Their type in the versions where no pattern ends.  */
  enum mp_type type;
  /* Whether that is cold by the cloning-cold-threshold.  */
  bool forced;
};

struct mp_plan
{
  const struct mp_summary *summary;
  const struct mp_program *program;
  const struct mp_options *options;
  struct mp_versions cloning;
  /* One for each tail, and for each site.  */
  struct mp_outcome *outcomes;
  struct mp_site_plan *sites;
  /* What the transform-limit counts.  */
  uint64_t transformations;
};

/* A change to one call: it passes the hint for TYPE if VERSION is MP_NONE,
   and else goes to that version of its callee, or of one of its targets.  */
struct mp_action
{
  uint32_t call, version;
  enum mp_type type;
};

typedef MP_VEC (struct mp_action) mp_actions;

/* Fill in PLAN for PROGRAM, its SUMMARY and OPTIONS, which must outlive
   it.  */
extern void mp_make_plan (struct mp_plan *plan,
                          const struct mp_summary *summary,
                          const struct mp_program *program,
                          const struct mp_options *options);

/* Set *ACTIONS to all the changes in VERSION of PLAN, ordered by call.  */
extern void mp_plan_actions (const struct mp_plan *plan, uint32_t version,
                             mp_actions *actions);

/* Return the step that VERSION among CLONING takes for CALL and TARGET, or
   NULL if it does as the unchanged program does.  */
extern const struct mp_step *mp_find_step (const struct mp_versions *cloning,
                                           uint32_t version, uint32_t call,
                                           uint32_t target);

/* Free the memory of PLAN.  */
extern void mp_plan_release (struct mp_plan *plan);

__END_DECLS

#endif

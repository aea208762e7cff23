/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan.h -- decide which functions to clone and which hint each call passes.

   The promise is that every profiled cold context gets the cold hint or an
   outcome that says why not, and that no other profiled context gets it.

   Cloning is string matching.  Matching has trimmed each cold context to a
   suffix, counted from the allocation, that only cold contexts have.  Planning
   has three stages:

   1. context-paths.c follows each cold suffix from its allocation up through
   the calls of the program that match it.  The result is a path of states,
   each of which is a function together with the rest of a suffix.

   2. automaton.c runs those paths from the top, as an Aho-Corasick automaton.
   A function needs one clone for each set of paths that can be under way when
      it is entered.  The empty set is the original, so callers that we cannot
      see need no change.

   3. growth-limit.c drops whole paths until the clones fit.  Any subset of the
      paths still gives no context a wrong hint.

   Say that main calls make twice, make calls malloc, and only what the first
   call allocates is cold.  The cold suffix is malloc's call in make, and then
   the first call in main.  Its path has one state, in make.  So make gets one
   clone, whose malloc passes the cold hint, and main's first call is
   redirected to it.

   The paths live only inside mp_make_plan.  The plan lives until the call
   graph has been changed, and refers to the summary and the program
   throughout.  */
#ifndef MEMPROF_PLUGIN_CLONE_PLAN_H
#define MEMPROF_PLUGIN_CLONE_PLAN_H

#include "plugin/clone/clones.h"

__BEGIN_DECLS

/* Fill in PLAN for PROGRAM, its SUMMARY and OPTIONS, which must outlive
   it.  */
extern void mp_make_plan (struct mp_plan *plan,
                          const struct mp_summary *summary,
                          const struct mp_program *program,
                          const struct mp_options *options);

/* Replay every context through PLAN.  Return NULL if each gets what PLAN
   says that it does, or else a message that the caller frees.  */
extern char *mp_verify_plan (const struct mp_plan *plan);

__END_DECLS

#endif

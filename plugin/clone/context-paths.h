/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-paths.h -- follow the cold suffixes through the program's calls.  */
#ifndef MEMPROF_PLUGIN_CLONE_CONTEXT_PATHS_H
#define MEMPROF_PLUGIN_CLONE_CONTEXT_PATHS_H

#include "plugin/support/index-lists.h"
#include "plugin/clone/clones.h"

/* In a transition, stands for the allocation that ends the path.  */
#define MP_ACCEPT MP_NONE

struct mp_transition
{
  /* The call that continues a path, and the state that it enters or
     MP_ACCEPT.  */
  uint32_t call, state;
};

/* FUNCTION is entered with a certain rest of a cold suffix to go.  */
struct mp_state
{
  uint32_t function;
  /* The calls of it that continue that suffix.  */
  struct mp_span transitions;
};

typedef MP_VEC (struct mp_transition) mp_transitions;

/* A cold suffix that calls of the program match.  */
struct mp_path
{
  /* Indices into the summary.  */
  uint32_t suffix, callsite;
  /* The transitions in which it begins.  */
  struct mp_span starts;
  /* The size of the clones that it needs by itself.  */
  uint32_t cost;
  /* The cold bytes that it places.  */
  uint64_t bytes;
};

struct mp_paths
{
  MP_VEC (struct mp_state) states;
  mp_transitions transitions;
  MP_VEC (struct mp_path) paths;
};

/* Fill in PATHS for the mixed callsites of PLAN, and set the outcome of each
   cold suffix that the program cannot follow.  */
extern void mp_find_paths (struct mp_paths *paths, struct mp_plan *plan);

/* Free the memory of PATHS.  */
extern void mp_paths_release (struct mp_paths *paths);

/* Replace CLONING by the clones that PROGRAM needs for those of PATHS that
   begin with STARTS.  Give up and return false if they grow it by more than
   LIMIT.  Add the transitions that were taken to *WORK.  */
extern bool mp_build_clones (struct mp_clones *cloning,
                             const struct mp_program *program,
                             const struct mp_paths *paths,
                             const mp_transitions *starts, uint64_t limit,
                             uint64_t *work);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-paths.h -- follow the patterns through the program's calls.  */
#ifndef MEMPROF_PLUGIN_CLONE_CONTEXT_PATHS_H
#define MEMPROF_PLUGIN_CLONE_CONTEXT_PATHS_H

#include "plugin/support/index-lists.h"
#include "plugin/clone/plan.h"

/* In a hop, stands for the allocation that ends the route.  */
#define MP_ARRIVED MP_NONE

/* CALL carries a route on to STATE.  */
struct mp_hop
{
  uint32_t call, state;
};

/* FUNCTION is entered with a certain rest of a pattern to go.  */
struct mp_state
{
  uint32_t function;
  struct mp_span hops;
};

typedef MP_VEC (struct mp_hop) mp_hops;

/* A pattern that the program spells.  */
struct mp_route
{
  uint32_t tail, site;
  /* The hops in which it begins.  */
  struct mp_span starts;
  /* The size of the clones that it needs by itself.  */
  uint32_t cost;
  uint64_t bytes;
};

struct mp_routes
{
  MP_VEC (struct mp_state) states;
  mp_hops hops;
  MP_VEC (struct mp_route) routes;
};

/* Fill in ROUTES for the mixed sites of PLAN, and set the outcome of each
   pattern that the program cannot follow.  */
extern void mp_find_routes (struct mp_routes *routes, struct mp_plan *plan);

/* Free the memory of ROUTES.  */
extern void mp_routes_release (struct mp_routes *routes);

/* Replace CLONING by the versions that PROGRAM needs for those of ROUTES that
   begin with STARTS.  Give up and return false if they grow it by more than
   LIMIT.  Add the hops that were taken to *WORK.  */
extern bool mp_build_versions (struct mp_versions *cloning,
                               const struct mp_program *program,
                               const struct mp_routes *routes,
                               const mp_hops *starts, uint64_t limit,
                               uint64_t *work);

#endif

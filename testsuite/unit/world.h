/* SPDX-License-Identifier: GPL-3.0-or-later */
/* world.h -- a random program and its profile, without a compiler.  The tests
   and the benchmark of the planner put it through all of plugin/.  */
#ifndef MEMPROF_WORLD_H
#define MEMPROF_WORLD_H

#include "plugin/match/match-calls.h"
#include "plugin/clone/plan.h"

struct world_shape
{
  uint32_t functions, most_calls, walks, longest_walk, inlinings;
  /* Whether calls may go to any function, rather than only to later ones.  */
  bool recursive;
};

/* A call.  Its frames, innermost first, are numbers of calls in the
   source.  */
struct world_call
{
  mp_indices frames;
  /* What it may call: none for an allocation, and two through a pointer.  */
  uint32_t targets[2], target_count;
  /* Its index in the planner's program, or MP_NONE.  */
  uint32_t planned;
  /* Under the groups rule, the site that sets its marks, or MP_NONE.  */
  uint32_t marking;
};

struct world_function
{
  struct mp_source_function source;
  MP_VEC (struct world_call) calls;
};

/* A path from function 0 to an allocation.  */
struct world_walk
{
  /* For each call its index, times two, plus the choice of target.  */
  struct mp_span steps;
  uint32_t stack;
  bool cold;
};

struct world
{
  uint64_t random;
  MP_VEC (struct world_function) functions;
  /* The function of each call in the source.  */
  mp_indices owners;
  MP_VEC (struct world_walk) walks;
  mp_indices steps;
  struct mp_profile *profile;
  struct mp_options options;
  struct mp_summary summary;
  struct mp_program program;
};

/* Fill in WORLD, up to its profile, from SEED and SHAPE.  */
extern void world_init (struct world *world, uint64_t seed,
                        const struct world_shape *shape);

/* Return a random number of WORLD's below LIMIT.  */
extern uint32_t world_random (struct world *world, uint32_t limit);

/* Match the calls of WORLD, and fill in its summary and program.  Its options
   select the threshold rule until they are changed.  */
extern void world_match (struct world *world);

/* Set *FRAMES to those of WALK in WORLD, outermost first.  */
extern void world_frames (const struct world *world,
                          const struct world_walk *walk, mp_indices *frames);

/* Return the type that WALK of WORLD gets when it runs under PLAN.  */
extern enum mp_type world_run (const struct world *world,
                               const struct mp_plan *plan,
                               const struct world_walk *walk);

/* Free the memory of WORLD.  */
extern void world_release (struct world *world);

#endif

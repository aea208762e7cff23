/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mark-plan.c -- the mark planner against an oracle, on random programs.  The
   oracle runs random paths through the plan, as the compiled program would,
   and compares the heap at the end with the one that the profile's tree gives
   for the marked calls on the path.  */

#include "plugin/clone/mark-plan.h"
#include "profile/indexed/lookup.h"
#include "profile/support/hash.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"

enum
{
  SEEDS = 600,
  PATHS = 100,
  LONGEST_PATH = 20
};

/* Fill in WORLD from SEED, and PLAN with the option KEY set to VALUE.  */

static void
plan_world (struct world *world, struct mp_mark_plan *plan, uint64_t seed,
            const char *key, const char *value)
{
  world_init (
      world, seed,
      &(struct world_shape){ 2 + seed % 9, 3, 30, 9, seed % 5, seed % 2 });
  assert_null (mp_options_set (&world->options, "classify", "groups"));
  assert_null (mp_options_set (&world->options, key, value));
  world_match (world);
  mp_plan_marks (plan, &world->summary, &world->program, &world->options);
}

/* Return the profile's frame for the call NUMBER in the source of WORLD.  */

static uint32_t
frame_of (const struct world *world, uint32_t number)
{
  struct mp_span found = mp_find_functions (
      world->profile,
      mp_guid (world->functions.at[world->owners.at[number]].source.name));
  return mp_find_frame (world->profile, found.first, (int32_t) number + 1, 1);
}

/* Return the heap that TREE, which is then freed, chooses for MARKS.  */

static uint32_t
choose (char *tree, uint64_t marks)
{
  char *leaf = mp_specialize_tree (tree, MP_MARK_BITS, marks);
  uint32_t heap = mp_tree_heap (leaf);
  free (leaf);
  free (tree);
  return heap;
}

struct heaps
{
  uint32_t wanted, got;
};

/* Run a random path of WORLD under PLAN, and return the heaps of its
   allocation.  */

static struct heaps
run_path (struct world *world, const struct mp_mark_plan *plan)
{
  uint64_t on_stack = 0;
  uint64_t word = 0;
  for (uint32_t clone = 0, depth = 0; depth < LONGEST_PATH; depth++)
    {
      const struct world_function *function
          = &world->functions.at[plan->cloning.clones.at[clone].function];
      const struct world_call *call
          = &function->calls.at[world_random (world, function->calls.length)];
      for (size_t i = !call->target_count; i < call->frames.length; i++)
        {
          uint32_t mark = mp_find_mark (world->profile,
                                        frame_of (world, call->frames.at[i]));
          on_stack |= mark == MP_NONE ? 0 : UINT64_C (1) << mark;
        }
      if (!call->target_count)
        {
          struct heaps heaps = { 0 };
          uint32_t root = mp_find_rule (world->profile,
                                        frame_of (world, call->frames.at[0]))
                              .root;
          enum mp_reason reason = MP_REASON_OK;
          if (root != MP_NONE)
            heaps.wanted = choose (mp_read_tree (world->profile, root,
                                                 UINT32_MAX, &(uint64_t){ 0 }),
                                   on_stack);
          if (call->planned != MP_NONE)
            heaps.got = choose (
                mp_planned_tree (plan, clone,
                                 &world->program.calls.at[call->planned],
                                 &reason),
                word);
          return heaps;
        }
      if (call->marking != MP_NONE)
        word |= mp_dynamic_marks (plan,
                                  &world->summary.sites.at[call->marking]);
      uint32_t target
          = call->targets[world_random (world, call->target_count)];
      const struct mp_redirection *redirection
          = mp_find_redirection (&plan->cloning, clone, call->planned, target);
      clone = redirection ? redirection->clone : target;
    }
  return (struct heaps){ 0 };
}

TEST (every_path_gets_the_heap_of_its_marks)
{
  size_t placed = 0;
  size_t outcomes[MP_MARK_OUTCOMES] = { 0 };
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    {
      struct world world;
      struct mp_mark_plan plan;
      plan_world (&world, &plan, seed, "growth-floor",
                  seed % 3 ? "100000" : "300");
      assert_null (mp_verify_mark_plan (&plan));
      for (int i = 0; i < PATHS; i++)
        {
          struct heaps heaps = run_path (&world, &plan);
          assert_int_equal (heaps.got, heaps.wanted);
          placed += heaps.got != MP_DEFAULT_HEAP;
        }
      for (int i = 0; i < MP_MAX_MARKS; i++)
        outcomes[plan.outcomes[i]]++;
      mp_mark_plan_release (&plan);
      world_release (&world);
    }
  assert_true (placed > SEEDS && outcomes[MP_MARK_STATIC]
               && outcomes[MP_MARK_ESCAPES] && outcomes[MP_MARK_OVER_LIMIT]);
}

TEST (a_transform_limit_gives_the_right_heap_or_the_default_one)
{
  size_t dropped = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    {
      struct world world;
      struct mp_mark_plan plan;
      char limit[] = { (char) ('0' + seed % 10), 0 };
      plan_world (&world, &plan, seed, "transform-limit", limit);
      assert_null (mp_verify_mark_plan (&plan));
      for (int i = 0; i < PATHS; i++)
        {
          struct heaps heaps = run_path (&world, &plan);
          assert_true (heaps.got == MP_DEFAULT_HEAP
                       || (heaps.got == heaps.wanted && *limit != '0'));
          dropped += heaps.got != heaps.wanted;
        }
      mp_mark_plan_release (&plan);
      world_release (&world);
    }
  assert_true (dropped);
}

TEST (the_verifier_finds_a_call_that_misses_its_clone)
{
  size_t broken = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    {
      struct world world;
      struct mp_mark_plan plan;
      plan_world (&world, &plan, seed, "growth-floor", "100000");
      if (plan.cloning.redirections.length)
        {
          plan.cloning.redirections.at[0].clone
              = plan.cloning.redirections.at[0].target;
          char *message = mp_verify_mark_plan (&plan);
          assert_non_null (message);
          free (message);
          broken++;
        }
      mp_mark_plan_release (&plan);
      world_release (&world);
    }
  assert_true (broken);
}

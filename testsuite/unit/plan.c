/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan.c -- the planner against an oracle, on random programs.  The oracle
   runs each walk through the plan's changes, as the compiled program
   would.  */
#include "plugin/report/clone-remarks.h"
#include "profile/support/hash.h"
#include "profile/indexed/lookup.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"
#include "plugin/clone/plan.h"

enum
{
  SEEDS = 1500
};

/* Fill in WORLD from SEED: small, with recursion and inlining.  */

static void
make_world (struct world *world, uint64_t seed)
{
  world_init (world, seed,
              &(struct world_shape){ 2 + seed % 7, 3, 30, 9, seed % 5, true });
  free (mp_options_set (&world->options, "verify-ccg", NULL));
  world_match (world);
}

/* Return whether a walk of WORLD that is not cold ends with all of WALK.  */

static bool
lacks_own_suffix (const struct world *world, const struct world_walk *walk)
{
  mp_indices own = { 0 };
  mp_indices other = { 0 };
  bool lacks = false;
  world_frames (world, walk, &own);
  for (size_t i = 0; i < world->walks.length && !lacks; i++)
    {
      world_frames (world, &world->walks.at[i], &other);
      lacks = !world->walks.at[i].cold && own.length
              && other.length >= own.length
              && !memcmp (own.at, other.at + (other.length - own.length),
                          own.length * sizeof *own.at);
    }
  MP_RELEASE (own);
  MP_RELEASE (other);
  return lacks;
}

/* Return LLVM's id for the context of WALK in WORLD.  */

static uint64_t
context_id (const struct world *world, const struct world_walk *walk)
{
  mp_indices frames = { 0 };
  mp_buffer bytes = { 0 };
  world_frames (world, walk, &frames);
  for (size_t i = frames.length; i-- > 0;)
    mp_write_llvm_frame (
        &bytes,
        mp_guid (
            world->functions.at[world->owners.at[frames.at[i]]].source.name),
        (int32_t) frames.at[i] + 1, 1);
  uint64_t id = mp_blake3 (bytes.at, bytes.length);
  MP_RELEASE (frames);
  MP_RELEASE (bytes);
  return id;
}

/* The ids of the contexts that were reported as missed.  */
static struct mp_map reported;

/* Note the context in LINE, a remark of KIND, if it is a miss.  */

static void
note_miss (enum mp_remark_kind kind, struct mp_location where,
           const char *line)
{
  (void) where;
  const char *id = strstr (line, "cold context ");
  if (kind == MP_MISSED && id)
    mp_map_intern (&reported,
                   strtoull (id + strlen ("cold context "), NULL, 10), 0);
}

/* Require of PLAN that no notcold walk of WORLD is cold, and that each cold
   one which is not is reported.  Return how many are reported although they
   have a suffix of their own.  */

static size_t
check_promise (const struct world *world, const struct mp_plan *plan)
{
  size_t separable = 0;
  mp_map_release (&reported);
  mp_report_plan (plan, note_miss);
  for (const struct world_walk *walk = world->walks.at;
       walk < world->walks.at + world->walks.length; walk++)
    {
      enum mp_type type = world_run (world, plan, walk);
      bool is_reported
          = mp_map_find (&reported, context_id (world, walk)) != MP_NONE;
      assert_int_not_equal (type, MP_TYPES);
      assert_true (walk->cold ? type == MP_COLD || is_reported
                              : type != MP_COLD && !is_reported);
      separable += is_reported && !lacks_own_suffix (world, walk);
    }
  assert_null (mp_verify_plan (plan));
  return separable;
}

/* Return how many classes of versions in PLAN behave differently, by partition
   refinement.  */

static size_t
count_behaviours (const struct mp_plan *plan)
{
  size_t count = plan->cloning.clones.length;
  uint64_t *classes = XNEWVEC (uint64_t, 2 * count);
  mp_actions actions = { 0 };
  size_t distinct = 0;
  for (size_t i = 0; i < count; i++)
    classes[i] = plan->cloning.clones.at[i].function;
  for (size_t before = SIZE_MAX; distinct != before;)
    {
      struct mp_map seen = { 0 };
      for (size_t i = 0; i < count; i++)
        {
          uint64_t hash = 0;
          mp_plan_actions (plan, i, &actions);
          for (const struct mp_action *action = actions.at;
               action < actions.at + actions.length; action++)
            if (action->clone == MP_NONE)
              hash += mp_mix (action->call, action->type);
            else if (classes[action->clone]
                     != classes[plan->cloning.clones.at[action->clone]
                                    .function])
              hash += mp_mix (action->call, classes[action->clone]);
          classes[count + i] = mp_mix (classes[i], hash);
          mp_map_intern (&seen, classes[count + i], 0);
        }
      memcpy (classes, classes + count, count * sizeof *classes);
      before = distinct;
      distinct = seen.count;
      mp_map_release (&seen);
    }
  MP_RELEASE (actions);
  free (classes);
  return distinct;
}

TEST (every_cold_walk_is_hinted_with_no_spare_clone)
{
  size_t clones = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    {
      struct world world;
      struct mp_plan plan;
      make_world (&world, seed);
      mp_make_plan (&plan, &world.summary, &world.program, &world.options);
      assert_int_equal (check_promise (&world, &plan), 0);
      assert_int_equal (count_behaviours (&plan), plan.cloning.clones.length);
      clones += plan.cloning.clones.length - world.functions.length;
      mp_plan_release (&plan);
      world_release (&world);
    }
  assert_true (clones > SEEDS);
}

TEST (obstacles_and_limits_lose_hints_and_invent_none)
{
  size_t lost = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    {
      struct world world;
      struct mp_plan plan;
      make_world (&world, seed);
      if (seed % 2)
        world.program.functions
            .at[world_random (&world, world.functions.length)]
            .not_versionable
            = MP_INTERPOSABLE;
      else
        free (mp_options_set (&world.options, "growth-floor", "700"));
      mp_make_plan (&plan, &world.summary, &world.program, &world.options);
      lost += check_promise (&world, &plan);
      assert_true (seed % 2 || plan.cloning.growth <= 700);
      for (size_t i = world.functions.length; i < plan.cloning.clones.length;
           i++)
        assert_false (
            world.program.functions.at[plan.cloning.clones.at[i].function]
                .not_versionable);
      mp_plan_release (&plan);
      world_release (&world);
    }
  assert_true (lost > SEEDS / 10);
}

TEST (the_verifier_finds_a_broken_plan)
{
  struct world world;
  struct mp_plan plan;
  world_init (&world, 1, &(struct world_shape){ 20, 4, 100, 20, 0, false });
  free (mp_options_set (&world.options, "verify-ccg", NULL));
  world_match (&world);
  mp_make_plan (&plan, &world.summary, &world.program, &world.options);
  assert_null (mp_verify_plan (&plan));
  plan.cloning.clones.at[plan.cloning.clones.length - 1].redirections.count
      = 0;
  char *message = mp_verify_plan (&plan);
  assert_non_null (message);
  free (message);
  mp_plan_release (&plan);
  world_release (&world);
}

/* Read the SIZE bytes at DATA as a summary, and plan for WORLD's program with
   it if it has the same callsites.  Return whether it is sound.  */

static bool
read_and_plan (const struct world *world, const unsigned char *data,
               size_t size)
{
  struct mp_summary summary = { 0 };
  struct mp_options options = world->options;
  mp_bindings bindings = { 0 };
  struct mp_error error;
  bool sound
      = mp_summary_read (&summary, &options, &bindings, data, size, &error);
  if (sound && summary.callsites.length == world->summary.callsites.length)
    {
      struct mp_plan plan;
      mp_make_plan (&plan, &summary, &world->program, &options);
      mp_report_plan (&plan, note_miss);
      mp_plan_release (&plan);
    }
  MP_RELEASE (bindings);
  mp_summary_release (&summary);
  return sound;
}

TEST (a_summary_survives_streaming_and_merges_with_itself)
{
  struct world world;
  struct mp_summary read = { 0 };
  struct mp_error error;
  struct mp_plan plan;
  mp_bindings bindings = { 0 };
  mp_buffer bytes = { 0 };
  make_world (&world, 12);
  MP_PUSH (bindings, (struct mp_binding){ 3, 4, 1, 0 });
  mp_summary_write (&world.summary, &world.options, &bindings, &bytes);
  for (int copy = 0; copy < 2; copy++)
    assert_true (mp_summary_read (&read, &world.options, &bindings, bytes.at,
                                  bytes.length, &error));
  assert_int_equal (read.callsites.length, world.summary.callsites.length);
  assert_memory_equal (bindings.at, (&(struct mp_binding){ 3, 4, 1, 0 }),
                       sizeof *bindings.at);
  mp_make_plan (&plan, &read, &world.program, &world.options);
  assert_int_equal (check_promise (&world, &plan), 0);

  for (size_t size = 0; size < bytes.length; size++)
    assert_false (read_and_plan (&world, bytes.at, size));
  for (size_t i = 0; i < bytes.length; i++)
    {
      unsigned char flip = 1 << world_random (&world, 8);
      bytes.at[i] ^= flip;
      read_and_plan (&world, bytes.at, bytes.length);
      bytes.at[i] ^= flip;
    }
  mp_plan_release (&plan);
  mp_summary_release (&read);
  MP_RELEASE (bindings);
  MP_RELEASE (bytes);
  world_release (&world);
}

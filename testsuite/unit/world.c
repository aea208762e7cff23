/* SPDX-License-Identifier: GPL-3.0-or-later */
/* world.c -- a random program and its profile, without a compiler.  */
#include "testsuite/unit/world.h"
#include "profile/support/hash.h"
#include "profile/merge/merge.h"
#include "plugin/correlate/correlate.h"
#include "plugin/match/match-groups.h"

enum
{
  FUNCTION_BYTES = 200,
  MOST_INLINED_CALLS = 16
};

uint32_t
world_random (struct world *world, uint32_t limit)
{
  world->random = mp_mix (world->random, 1);
  return world->random % limit;
}

/* Give FUNCTION of WORLD, which has SHAPE, one more call.  */

static void
add_call (struct world *world, const struct world_shape *shape,
          uint32_t function)
{
  /* Without recursion, calls reach about as far as keeps a walk in bounds.  */
  uint32_t first = shape->recursive ? 0 : function + 1;
  uint32_t reach = shape->recursive
                       ? shape->functions
                       : 3 * shape->functions / shape->longest_walk + 1;
  struct world_call call = { .target_count = world_random (world, 8) ? 1 : 2 };
  for (uint32_t i = 0; i < call.target_count; i++)
    call.targets[i] = first + world_random (world, reach);
  if (call.targets[0] >= shape->functions
      || call.targets[1] >= shape->functions
      || (shape->recursive && !world_random (world, 3)))
    call.target_count = 0;
  MP_PUSH (call.frames, world->owners.length);
  MP_PUSH (world->owners, function);
  MP_PUSH (world->functions.at[function].calls, call);
}

/* Return a copy of CALL, inside the frames OUTER.  */

static struct world_call
copy_call (struct world_call call, const mp_indices *outer)
{
  mp_indices inner = call.frames;
  call.frames = (mp_indices){ 0 };
  for (size_t i = 0; i < inner.length + outer->length; i++)
    MP_PUSH (call.frames,
             i < inner.length ? inner.at[i] : outer->at[i - inner.length]);
  return call;
}

/* Inline or duplicate a random call of WORLD.  */

static void
inline_at_random (struct world *world)
{
  struct world_function *caller
      = &world->functions.at[world_random (world, world->functions.length)];
  size_t index = world_random (world, caller->calls.length);
  struct world_call call = caller->calls.at[index];
  if (call.target_count != 1 || caller->calls.length > MOST_INLINED_CALLS)
    return;
  if (!world_random (world, 5))
    {
      MP_PUSH (caller->calls, copy_call (call, &(mp_indices){ 0 }));
      return;
    }
  const struct world_function *callee = &world->functions.at[call.targets[0]];
  for (size_t i = 0, count = callee->calls.length; i < count; i++)
    {
      struct world_call copy = copy_call (callee->calls.at[i], &call.frames);
      MP_PUSH (caller->calls, copy);
    }
  caller->calls.at[index] = caller->calls.at[--caller->calls.length];
  MP_RELEASE (call.frames);
}

/* Take a random walk of at most LONGEST calls through WORLD.  If it reaches an
   allocation, keep it and add it to MERGER, where the source's calls have
   FRAMES.  */

static void
add_walk (struct world *world, uint32_t longest, struct mp_merger *merger,
          const uint32_t *frames)
{
  struct world_walk walk = { { world->steps.length, 0 }, MP_NONE, false };
  for (uint32_t function = 0; function != MP_NONE; walk.steps.count++)
    {
      if (walk.steps.count == longest)
        return;
      uint32_t step = world_random (
          world, 2 * world->functions.at[function].calls.length);
      const struct world_call *call
          = &world->functions.at[function].calls.at[step / 2];
      step -= call->target_count < 2 ? step % 2 : 0;
      MP_PUSH (world->steps, step);
      for (size_t i = call->frames.length; i-- > 0;)
        walk.stack = mp_merge_stack (merger, frames[call->frames.at[i]],
                                     walk.stack, false);
      function = call->target_count ? call->targets[step % 2] : MP_NONE;
    }

  walk.cold = mp_mix (walk.stack, merger->frames.length) % 2;
  struct mp_context context = { .stack = walk.stack };
  context.counters[MP_COUNT] = 1;
  context.counters[MP_BYTES] = 1 + world_random (world, 1000);
  context.counters[MP_LIFETIME_MS] = walk.cold ? 1000000 : 0;
  context.counters[MP_LOGICAL_WEIGHTED_BYTES]
      = walk.cold * context.counters[MP_BYTES] * MP_WEIGHTED_BYTES_SCALE;
  mp_merge_context (merger, &context);
  MP_PUSH (world->walks, walk);
}

/* Make the profile of WORLD, which has SHAPE.  */

static void
make_profile (struct world *world, const struct world_shape *shape)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  uint32_t *frames = XNEWVEC (uint32_t, world->owners.length);
  for (uint32_t i = 0; i < world->owners.length; i++)
    {
      const char *name = world->functions.at[world->owners.at[i]].source.name;
      uint32_t function = mp_merge_function (
          &merger, &(struct mp_function){ mp_guid (name), name, "", 0, "" });
      frames[i] = mp_merge_frame (
          &merger,
          &(struct mp_frame){ function, (int32_t) i + 1, 1, i + 1, "" });
    }
  for (uint32_t i = 0; i < shape->walks; i++)
    add_walk (world, shape->longest_walk, &merger, frames);

  mp_buffer image = { 0 };
  struct mp_error error;
  mp_merger_write (&merger, &image);
  world->profile = mp_profile_from_image (&image, &error);
  mp_merger_release (&merger);
  free (frames);
}

void
world_init (struct world *world, uint64_t seed,
            const struct world_shape *shape)
{
  *world = (struct world){ .random = seed };
  mp_options_init (&world->options);
  free (mp_options_set (&world->options, "classify", "threshold"));
  for (uint32_t i = 0; i < shape->functions; i++)
    {
      MP_PUSH (world->functions,
               (struct world_function){
                   .source = { .name = xasprintf ("f%u", i), .file = "" } });
      for (uint32_t calls = shape->most_calls / 2
                            + world_random (world, shape->most_calls / 2 + 1);
           calls; calls--)
        add_call (world, shape, i);
    }
  for (uint32_t i = 0; i < shape->inlinings; i++)
    inline_at_random (world);
  make_profile (world, shape);
}

/* Match CALL of FUNCTION in WORLD with MATCHER, using STACK to work in.  */

static void
match_call (struct world *world, struct mp_matcher *matcher, uint32_t function,
            struct world_call *call, struct mp_inline_stack *stack)
{
  stack->frames.length = 0;
  for (size_t i = 0; i < call->frames.length; i++)
    {
      uint32_t frame = call->frames.at[i];
      mp_add_outer_frame (
          stack, &(struct mp_source_frame){
                     &world->functions.at[world->owners.at[frame]].source, "",
                     frame + 1, 1 });
    }
  struct mp_source_call source
      = { stack,
          NULL,
          call->target_count ? NULL : mp_find_allocation_function ("malloc"),
          false,
          true,
          call->target_count != 0,
          0 };
  bool groups = mp_uses_groups (matcher->builder.map);
  struct mp_group_match match
      = groups ? mp_match_group_call (matcher, &source)
               : (struct mp_group_match){ mp_match_call (matcher, &source),
                                          MP_NONE };
  uint32_t callsite = match.call;
  call->marking = match.wrapper;
  call->planned = callsite != MP_NONE || (groups && call->target_count)
                      ? world->program.calls.length
                      : MP_NONE;
  if (call->planned != MP_NONE)
    MP_PUSH (world->program.calls,
             (struct mp_program_call){ function, callsite,
                                       call->target_count == 1
                                           ? call->targets[0]
                                       : call->target_count ? MP_INDIRECT
                                                            : MP_NONE,
                                       false, 0, false });
}

void
world_match (struct world *world)
{
  struct mp_frame_map map
      = { .profile = world->profile, .options = &world->options, .path = "" };
  struct mp_match_log log = { 0 };
  struct mp_matcher matcher
      = { .builder = { .map = &map, .summary = &world->summary },
          .log = &log };
  mp_apply_rule (world->profile, world->options.values);
  mp_begin_correlation (&map);
  struct mp_inline_stack stack = { 0 };
  for (size_t i = 0; i < world->functions.length; i++)
    mp_match_function (&map, &world->functions.at[i].source);
  for (size_t i = 0; i < world->functions.length; i++)
    {
      struct world_function *function = &world->functions.at[i];
      struct mp_span calls = { world->program.calls.length, 0 };
      for (size_t call = 0; call < function->calls.length; call++)
        match_call (world, &matcher, i, &function->calls.at[call], &stack);
      calls.count = world->program.calls.length - calls.first;
      MP_PUSH (world->program.functions,
               (struct mp_program_function){ .name = function->source.name,
                                             .size = FUNCTION_BYTES,
                                             .addressable = true,
                                             .calls = calls });
      world->program.size += FUNCTION_BYTES;
    }
  MP_RELEASE (stack.frames);
  mp_matcher_release (&matcher);
  mp_frame_map_release (&map);
}

void
world_frames (const struct world *world, const struct world_walk *walk,
              mp_indices *frames)
{
  frames->length = 0;
  for (uint32_t i = 0, function = 0; i < walk->steps.count; i++)
    {
      uint32_t step = world->steps.at[walk->steps.first + i];
      const struct world_call *call
          = &world->functions.at[function].calls.at[step / 2];
      for (size_t frame = call->frames.length; frame-- > 0;)
        MP_PUSH (*frames, call->frames.at[frame]);
      function = call->targets[step % 2];
    }
}

enum mp_type
world_run (const struct world *world, const struct mp_plan *plan,
           const struct world_walk *walk)
{
  mp_actions actions = { 0 };
  enum mp_type type = MP_TYPES;
  uint32_t version = 0;
  for (uint32_t i = 0; i < walk->steps.count; i++)
    {
      uint32_t step = world->steps.at[walk->steps.first + i];
      const struct world_call *call
          = &world->functions.at[plan->cloning.clones.at[version].function]
                 .calls.at[step / 2];
      mp_plan_actions (plan, version, &actions);
      version = call->targets[step % 2];
      for (const struct mp_action *action = actions.at;
           action < actions.at + actions.length; action++)
        if (action->call == call->planned && action->clone == MP_NONE)
          type = action->type;
        else if (action->call == call->planned
                 && plan->cloning.clones.at[action->clone].function
                        == call->targets[step % 2])
          version = action->clone;
    }
  MP_RELEASE (actions);
  return type;
}

void
world_release (struct world *world)
{
  for (size_t i = 0; i < world->functions.length; i++)
    {
      struct world_function *function = &world->functions.at[i];
      for (size_t call = 0; call < function->calls.length; call++)
        MP_RELEASE (function->calls.at[call].frames);
      MP_RELEASE (function->calls);
      free ((char *) function->source.name);
    }
  MP_RELEASE (world->functions);
  MP_RELEASE (world->owners);
  MP_RELEASE (world->walks);
  MP_RELEASE (world->steps);
  MP_RELEASE (world->program.functions);
  MP_RELEASE (world->program.calls);
  mp_summary_release (&world->summary);
  mp_profile_close (world->profile);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mark-plan.c -- decide which marks are carried by clones.  */
#include "plugin/clone/mark-plan.h"
#include "plugin/support/index-lists.h"
#include <string.h>

/* The growth limit, unless one is given.  A mark that is over it still
   arrives, so it is far lower than the exact planner's.  */
enum
{
  GROWTH_PERCENT = 2,
  GROWTH_BYTES = 256
};

struct planner
{
  struct mp_mark_plan *plan;
  /* For each function, the marks that it or its callees test.  */
  uint64_t *tested;
  /* The clone for each hash of a function and a state.  */
  struct mp_map clones;
};

const struct mp_group_site *
mp_site_of (const struct mp_mark_plan *plan,
            const struct mp_program_call *call)
{
  static const struct mp_group_site unprofiled
      = { .kind = MP_SITE_CALL, .frame = MP_NONE };
  return call->callsite == MP_NONE ? &unprofiled
                                   : &plan->summary->sites.at[call->callsite];
}

/* Return whether CALL goes to a function of PROGRAM.  */

static bool
has_known_callee (const struct mp_program *program,
                  const struct mp_program_call *call)
{
  return call->callee < program->functions.length;
}

/* Return the marks that each function of PLAN or its callees test, in an array
   that the caller frees.  */

static uint64_t *
find_tested_marks (const struct mp_mark_plan *plan)
{
  const struct mp_program *program = plan->program;
  uint64_t *tested = XCNEWVEC (uint64_t, program->functions.length);
  struct mp_lists callers = { 0 };
  mp_indices pending = { 0 };
  for (size_t i = 0; i < program->calls.length; i++)
    {
      const struct mp_program_call *call = &program->calls.at[i];
      const struct mp_group_site *site = mp_site_of (plan, call);
      if (has_known_callee (program, call))
        mp_lists_add (&callers, call->callee, call->caller);
      else if (mp_has_tree (site->kind))
        {
          tested[call->caller] |= mp_tree_marks (
              mp_string_pool_get (&plan->summary->strings, site->tree));
          MP_PUSH (pending, call->caller);
        }
    }
  while (pending.length)
    {
      uint32_t callee = pending.at[--pending.length];
      MP_FOR_EACH_ITEM (caller, &callers, callee)
        if (tested[callee] & ~tested[caller])
          {
            tested[caller] |= tested[callee];
            MP_PUSH (pending, caller);
          }
    }
  MP_RELEASE (pending);
  mp_lists_release (&callers);
  return tested;
}

/* Return the marks that may be tested under a call from outside PROGRAM, or
   through a pointer.  TESTED has those of each function.  */

static uint64_t
find_exposed_marks (const struct mp_program *program, const uint64_t *tested)
{
  uint64_t marks = 0;
  for (size_t i = 0; i < program->functions.length; i++)
    if (program->functions.at[i].addressable
        && strcmp (program->functions.at[i].name, "main") != 0)
      marks |= tested[i];
  return marks;
}

/* Return whether the summary of PLAN has every allocation that the profile
   places.  */

static bool
has_all_sites (const struct mp_mark_plan *plan)
{
  struct mp_map frames = { 0 };
  uint64_t bytes = 0;
  for (size_t i = 0; i < plan->summary->sites.length; i++)
    {
      const struct mp_group_site *site = &plan->summary->sites.at[i];
      if (site->bytes && mp_map_intern (&frames, site->frame, i) == i)
        bytes = mp_saturating_add (bytes, site->bytes);
    }
  mp_map_release (&frames);
  return bytes == plan->summary->placed_bytes;
}

/* Return the marks of PLAN under which a call may leave the part of the
   program that is known, and then reach a test.  If the profile does not have
   the call, that can be only a test of one of the EXPOSED marks.  */

static uint64_t
find_escaping_marks (const struct mp_mark_plan *plan, uint64_t exposed)
{
  const struct mp_program *program = plan->program;
  uint64_t *entered = XCNEWVEC (uint64_t, program->functions.length);
  uint64_t escaping = 0;
  mp_indices pending = { 0 };
  for (uint32_t i = 0; i < program->functions.length; i++)
    MP_PUSH (pending, i);
  while (pending.length)
    {
      uint32_t caller = pending.at[--pending.length];
      struct mp_span calls = program->functions.at[caller].calls;
      for (uint32_t i = calls.first; i < calls.first + calls.count; i++)
        {
          const struct mp_program_call *call = &program->calls.at[i];
          const struct mp_group_site *site = mp_site_of (plan, call);
          uint64_t marks = (entered[caller] | site->marks) & MP_MARK_BITS;
          if (site->kind != MP_SITE_CALL)
            continue;
          if (!has_known_callee (program, call)
              || program->functions.at[call->callee].not_versionable
                     == MP_INTERPOSABLE)
            escaping |= site->profiled ? marks : marks & exposed;
          else if (marks & ~entered[call->callee])
            {
              entered[call->callee] |= marks;
              MP_PUSH (pending, call->callee);
            }
        }
    }
  MP_RELEASE (pending);
  free (entered);
  return escaping;
}

/* Return PLANNER's clone of FUNCTION for STATE, which is made if need be.  */

static uint32_t
intern_clone (struct planner *planner, uint32_t function, uint64_t state)
{
  struct mp_clones *cloning = &planner->plan->cloning;
  uint32_t fresh = cloning->clones.length;
  uint32_t clone
      = state ? mp_map_intern (&planner->clones,
                               mp_mix (mp_mix (0, function), state), fresh)
              : function;
  if (clone == fresh)
    {
      MP_PUSH (
          cloning->clones,
          (struct mp_clone){ .function = function,
                             .failure_link = state ? function : MP_NONE });
      MP_PUSH (planner->plan->states, state);
      if (state)
        cloning->growth += planner->plan->program->functions.at[function].size;
    }
  return clone;
}

/* Give PLANNER's plan the clones that make MARKS static, unless they add more
   than LIMIT bytes.  Return whether that was done, or why not.  */

static enum mp_mark_outcome
make_clones (struct planner *planner, uint64_t marks, uint64_t limit)
{
  struct mp_mark_plan *plan = planner->plan;
  const struct mp_program *program = plan->program;
  struct mp_clones *cloning = &plan->cloning;
  mp_map_release (&planner->clones);
  cloning->clones.length = cloning->redirections.length = plan->states.length
      = 0;
  cloning->growth = 0;
  for (uint32_t i = 0; i < program->functions.length; i++)
    intern_clone (planner, i, 0);

  for (size_t clone = 0; clone < cloning->clones.length; clone++)
    {
      struct mp_span calls
          = program->functions.at[cloning->clones.at[clone].function].calls;
      uint32_t first = cloning->redirections.length;
      for (uint32_t i = calls.first; i < calls.first + calls.count; i++)
        {
          const struct mp_program_call *call = &program->calls.at[i];
          if (!has_known_callee (program, call))
            continue;
          uint64_t state
              = (plan->states.at[clone] | mp_site_of (plan, call)->marks)
                & marks & planner->tested[call->callee];
          if (!state)
            continue;
          if (program->functions.at[call->callee].not_versionable)
            return MP_MARK_NOT_VERSIONABLE;
          uint32_t callee = intern_clone (planner, call->callee, state);
          MP_PUSH (cloning->redirections,
                   (struct mp_redirection){ i, call->callee, callee });
        }
      cloning->clones.at[clone].redirections
          = (struct mp_span){ first, cloning->redirections.length - first };
      if (cloning->growth > limit)
        return MP_MARK_OVER_LIMIT;
    }
  return MP_MARK_STATIC;
}

/* Return the bytes that the clones of PLAN may add.  */

static uint64_t
growth_limit (const struct mp_mark_plan *plan)
{
  const struct mp_value *percent
      = &plan->options->values[MP_OPT_GROWTH_PERCENT];
  const struct mp_value *bytes = &plan->options->values[MP_OPT_GROWTH_BYTES];
  uint64_t share = plan->program->size / 100
                   * (percent->given ? percent->number : GROWTH_PERCENT);
  uint64_t floor = bytes->given ? bytes->number : GROWTH_BYTES;
  return share > floor ? share : floor;
}

void
mp_plan_marks (struct mp_mark_plan *plan, const struct mp_summary *summary,
               const struct mp_program *program,
               const struct mp_options *options)
{
  *plan = (struct mp_mark_plan){ .summary = summary,
                                 .program = program,
                                 .options = options,
                                 .transformations = summary->prefetches,
                                 .dropped_sites
                                 = XCNEWVEC (bool, summary->sites.length) };
  uint64_t tags = 0;
  uint64_t present = 0;
  uint64_t shared = 0;
  bool mixed = false;
  for (size_t i = 0; i < program->calls.length; i++)
    {
      const struct mp_group_site *site
          = mp_site_of (plan, &program->calls.at[i]);
      uint64_t tag = site->marks & ~MP_MARK_BITS;
      /* The objects of two profiles number their marks differently.  */
      mixed |= tags && tag && tag != tags;
      tags |= tag;
      present |= site->marks;
      shared |= site->shared_marks;
    }

  struct planner planner
      = { .plan = plan, .tested = find_tested_marks (plan) };
  uint64_t exposed = find_exposed_marks (program, planner.tested);
  uint64_t escaping = find_escaping_marks (
      plan, has_all_sites (plan) ? exposed : MP_MARK_BITS);
  for (unsigned i = 0; i < MP_MAX_MARKS; i++)
    {
      uint64_t mark = UINT64_C (1) << i;
      if (!(present & mark))
        plan->outcomes[i] = MP_MARK_ELSEWHERE;
      else if (!mp_count_transformation (options, &plan->transformations))
        plan->outcomes[i] = MP_MARK_DROPPED;
      else if (mixed || (shared & exposed & mark))
        plan->outcomes[i] = MP_MARK_SHARED;
      else if (escaping & mark)
        plan->outcomes[i] = MP_MARK_ESCAPES;
      else
        plan->outcomes[i] = make_clones (&planner, plan->static_marks | mark,
                                         growth_limit (plan));
      if (plan->outcomes[i] == MP_MARK_STATIC)
        plan->static_marks |= mark;
      if (plan->outcomes[i] == MP_MARK_DROPPED)
        plan->dropped_marks |= mark;
    }
  make_clones (&planner, plan->static_marks, UINT64_MAX);
  /* The allocations count last, so that each one finds all its marks set.  */
  for (size_t i = 0; i < summary->sites.length; i++)
    plan->dropped_sites[i]
        = mp_has_tree (summary->sites.at[i].kind)
          && !mp_count_transformation (options, &plan->transformations);
  mp_map_release (&planner.clones);
  free (planner.tested);
}

uint64_t
mp_dynamic_marks (const struct mp_mark_plan *plan,
                  const struct mp_group_site *site)
{
  uint64_t marks = site->marks & ~(plan->static_marks | plan->dropped_marks);
  return marks & MP_MARK_BITS ? marks : 0;
}

char *
mp_planned_tree (const struct mp_mark_plan *plan, uint32_t clone,
                 const struct mp_program_call *call, enum mp_reason *reason)
{
  const struct mp_group_site *site = mp_site_of (plan, call);
  char *tree = mp_specialize_tree (
      mp_string_pool_get (&plan->summary->strings, site->tree),
      plan->static_marks, plan->states.at[clone]);
  uint64_t allocator = mp_setting (plan->options, MP_OPT_ALLOCATOR);
  *reason = MP_REASON_OK;
  if (plan->dropped_sites[call->callsite])
    *reason = MP_OVER_TRANSFORM_LIMIT;
  else if (call->callee_defined)
    *reason = MP_ALLOCATOR_REPLACED;
  /* The rest is for objects that were compiled for the bundled allocator.  */
  else if (allocator != MP_BUNDLED && site->kind == MP_SITE_REGION)
    *reason = MP_NO_REGIONS;
  else if (allocator == MP_TCMALLOC && !site->is_new)
    *reason = MP_NO_HINTED_MALLOC;
  else if (allocator != MP_BUNDLED && !site->own_marks
           && (mp_tree_marks (tree)
               || mp_tree_heaps (tree) & ~mp_available_heaps (plan->options)))
    *reason = MP_ALLOCATOR_AT_LINK;
  if (*reason)
    {
      tree[0] = MP_TREE_FIRST_LEAF + MP_DEFAULT_HEAP;
      tree[1] = '\0';
    }
  return tree;
}

void
mp_mark_plan_release (struct mp_mark_plan *plan)
{
  MP_RELEASE (plan->cloning.clones);
  MP_RELEASE (plan->cloning.redirections);
  MP_RELEASE (plan->states);
  free (plan->dropped_sites);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plan.c -- decide which functions to clone and which hint each call
   passes.  */
#include "plugin/clone/plan.h"
#include "plugin/clone/growth-limit.h"
#include <assert.h>

/* Set the outcomes under CALLSITE of PLAN that need no look at its
   callers.  */

static void
set_local_outcomes (struct mp_plan *plan, uint32_t callsite)
{
  static const enum mp_reason reasons[MP_SUFFIX_KINDS]
      = { [MP_SUFFIX_SHARED] = MP_INDISTINGUISHABLE_CONTEXT,
          [MP_SUFFIX_UNINSTRUMENTED] = MP_UNINSTRUMENTED_CALLER };
  const struct mp_summary *summary = plan->summary;
  const struct mp_callsite *record = &summary->callsites.at[callsite];
  enum mp_reason untouched = plan->callsites[callsite].untouched;
  mp_indices frames = { 0 };
  for (uint32_t i = record->suffixes.first;
       i < record->suffixes.first + record->suffixes.count; i++)
    {
      const struct mp_suffix *suffix = &summary->suffixes.at[i];
      mp_suffix_frames (summary, suffix, &frames);
      uint32_t outermost
          = frames.length
                ? frames.at[frames.length - 1]
                : summary->frame_indices
                      .at[record->frames.first + record->frames.count - 1];
      plan->outcomes[i]
          = (struct mp_outcome){ untouched ? untouched : reasons[suffix->kind],
                                 outermost };
    }
  MP_RELEASE (frames);
}

/* Find the allocations that PLAN's program has and that may be changed.  */

static void
admit_callsites (struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  for (size_t i = 0; i < plan->program->calls.length; i++)
    {
      const struct mp_program_call *call = &plan->program->calls.at[i];
      const struct mp_callsite *record
          = &summary->callsites.at[call->callsite];
      struct mp_callsite_plan *callsite = &plan->callsites[call->callsite];
      callsite->live = record->kind != MP_CALLSITE_CALL;
      callsite->type = record->type;
      /* A hinted allocation must never reach the program's own operator
         delete.  */
      if (call->callee_defined)
        callsite->untouched = MP_ALLOCATOR_REPLACED;
    }
  for (uint32_t i = 0; i < summary->callsites.length; i++)
    {
      if (!plan->callsites[i].live)
        plan->callsites[i].untouched = MP_NOT_IN_LINK;
      else if (!plan->callsites[i].untouched
               && !mp_count_transformation (plan->options,
                                            &plan->transformations))
        plan->callsites[i].untouched = MP_OVER_TRANSFORM_LIMIT;
      set_local_outcomes (plan, i);
    }
}

/* Set the type that CALLSITE of PLAN has where no cold suffix ends, from the
   cold contexts that still arrive there.  Return whether that is cold.  */

static bool
decide_default_type (struct mp_plan *plan, uint32_t callsite)
{
  const struct mp_callsite *record = &plan->summary->callsites.at[callsite];
  uint64_t missed = 0;
  bool separable = false;
  for (uint32_t i = record->suffixes.first;
       i < record->suffixes.first + record->suffixes.count; i++)
    if (plan->outcomes[i].reason)
      {
        missed = mp_saturating_add (
            missed, mp_suffix_cold_bytes (plan->summary,
                                          &plan->summary->suffixes.at[i]));
        separable |= plan->summary->suffixes.at[i].kind == MP_SUFFIX_COLD;
      }

  if (mp_reaches_threshold (plan->options, MP_OPT_CLONING_THRESHOLD, missed,
                            mp_saturating_add (missed, record->notcold_bytes)))
    {
      plan->callsites[callsite].type = MP_COLD;
      plan->callsites[callsite].forced = true;
    }
  else if (separable && mp_setting (plan->options, MP_OPT_USE_AMBIGUOUS))
    plan->callsites[callsite].type = MP_AMBIGUOUS;
  return plan->callsites[callsite].forced;
}

void
mp_make_plan (struct mp_plan *plan, const struct mp_summary *summary,
              const struct mp_program *program,
              const struct mp_options *options)
{
  *plan = (struct mp_plan){
    .summary = summary,
    .program = program,
    .options = options,
    .transformations = summary->prefetches,
    .outcomes = XCNEWVEC (struct mp_outcome, summary->suffixes.length),
    .callsites = XCNEWVEC (struct mp_callsite_plan, summary->callsites.length)
  };
  struct mp_path_selection selection = { .plan = plan };
  admit_callsites (plan);
  mp_find_paths (&selection.paths, plan);
  bool complete = mp_select_paths (&selection);
  for (uint32_t callsite = 0; callsite < summary->callsites.length; callsite++)
    if (!plan->callsites[callsite].untouched
        && decide_default_type (plan, callsite))
      complete = false;
  if (!complete)
    mp_clone_selected_paths (&selection);
  assert (plan->cloning.clones.length >= program->functions.length);
  MP_RELEASE (selection.starts);
  mp_paths_release (&selection.paths);
}

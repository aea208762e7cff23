/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clone-remarks.c -- tell -fopt-info of the clones, calls and misses of a
   plan.  */
#include "plugin/report/clone-remarks.h"
#include "plugin/report/context-outcomes.h"
#include "profile/support/demangle.h"
#include "profile/support/hash.h"
#include <inttypes.h>

uint32_t *
mp_number_clones (const struct mp_program *program,
                  const struct mp_clones *cloning)
{
  /* Functions of one name count together, as their clones share a file.  */
  uint32_t *numbers = XCNEWVEC (uint32_t, cloning->clones.length);
  uint32_t *counts = XCNEWVEC (uint32_t, program->functions.length);
  struct mp_map same_named = { 0 };
  for (size_t i = program->functions.length; i < cloning->clones.length; i++)
    {
      uint32_t function = cloning->clones.at[i].function;
      uint64_t name = mp_hash_string (program->functions.at[function].name);
      numbers[i] = ++counts[mp_map_intern (&same_named, name, function)];
    }
  mp_map_release (&same_named);
  free (counts);
  return numbers;
}

char *
mp_clone_name (const struct mp_program *program,
               const struct mp_clones *cloning, const uint32_t *numbers,
               uint32_t clone, const char *suffix)
{
  char *name = mp_demangle (
      program->functions.at[cloning->clones.at[clone].function].name, true);
  if (!numbers[clone])
    return name;
  char *numbered = xasprintf ("%s.%s.%" PRIu32, name, suffix, numbers[clone]);
  free (name);
  return numbered;
}

void
mp_remark_growth (const struct mp_program *program,
                  const struct mp_clones *cloning, uint64_t transformations,
                  mp_remark_sink *sink)
{
  size_t clones = cloning->clones.length - program->functions.length;
  mp_remark (sink, MP_NOTE, (struct mp_location){ 0 },
             "%" PRIu64 " transformation%s possible; %zu %s about %" PRIu64
             " to %" PRIu64 " bytes",
             transformations, transformations == 1 ? "" : "s", clones,
             clones == 1 ? "clone adds" : "clones add", cloning->growth,
             program->size);
}

/* Return where the call with CALLSITE is in PLAN, or FALLBACK if it has no
   frame.  */

static struct mp_location
callsite_location (const struct mp_plan *plan, uint32_t callsite,
                   struct mp_location fallback)
{
  const struct mp_summary *summary = plan->summary;
  struct mp_span frames = summary->callsites.at[callsite].frames;
  if (!frames.count)
    return fallback;
  const struct mp_summary_frame *frame
      = &summary->frames.at[summary->frame_indices.at[frames.first]];
  return (
      struct mp_location){ mp_string_pool_get (&summary->strings, frame->file),
                           frame->line, frame->column };
}

/* Tell SINK of each cold context that gets no cold hint in PLAN.  */

static void
report_misses (const struct mp_plan *plan, mp_remark_sink *sink)
{
  const struct mp_summary *summary = plan->summary;
  mp_context_outcomes all = mp_list_context_outcomes (plan);
  for (const struct mp_context_outcome *reported = all.at;
       reported < all.at + all.length; reported++)
    {
      const struct mp_context_size *size_record
          = &summary->size_records.at[reported->size_record];
      const char *blocker;
      enum mp_reason reason = mp_why_missed (plan, reported, &blocker);
      if (reason)
        mp_remark_missed (sink,
                          callsite_location (plan, reported->callsite,
                                             (struct mp_location){ 0 }),
                          size_record->id, size_record->bytes, reason,
                          blocker);
    }
  MP_RELEASE (all);
}

/* Tell SINK of CLONE in PLAN, whose clones have NUMBERS, and of its
   redirected calls.  ACTIONS is room to work in.  */

static void
report_clone (const struct mp_plan *plan, const uint32_t *numbers,
              uint32_t clone, mp_actions *actions, mp_remark_sink *sink)
{
  struct mp_location start
      = plan->program->functions.at[plan->cloning.clones.at[clone].function]
            .location;
  char *name = mp_clone_name (plan->program, &plan->cloning, numbers, clone,
                              MP_CLONE_SUFFIX);
  if (numbers[clone])
    mp_remark (sink, MP_OPTIMIZED, start, "created clone %s", name);
  mp_plan_actions (plan, clone, actions);
  for (size_t i = 0; i < actions->length; i++)
    if (actions->at[i].clone != MP_NONE)
      {
        const struct mp_program_call *call
            = &plan->program->calls.at[actions->at[i].call];
        char *callee = mp_clone_name (plan->program, &plan->cloning, numbers,
                                      actions->at[i].clone, MP_CLONE_SUFFIX);
        mp_remark (sink, MP_OPTIMIZED,
                   callsite_location (plan, call->callsite, start),
                   "call in %s %s to clone %s", name,
                   call->callee == MP_INDIRECT ? "promoted and redirected"
                                               : "redirected",
                   callee);
        free (callee);
      }
  free (name);
}

void
mp_report_plan (const struct mp_plan *plan, mp_remark_sink *sink)
{
  uint32_t *numbers = mp_number_clones (plan->program, &plan->cloning);
  mp_actions actions = { 0 };
  for (uint32_t clone = 0; clone < plan->cloning.clones.length; clone++)
    report_clone (plan, numbers, clone, &actions, sink);
  MP_RELEASE (actions);
  free (numbers);
  report_misses (plan, sink);
  mp_remark_growth (plan->program, &plan->cloning, plan->transformations,
                    sink);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* verify.c -- replay every context through a plan.
   This uses none of the planner's work but its result: it finds each way in
   which the program's calls match a context, and runs down the clones.  */
#include "plugin/support/index-lists.h"
#include "plugin/clone/plan.h"
#include <inttypes.h>

struct replayer
{
  const struct mp_plan *plan;
  /* The calls by their innermost frame, and those without one by callee.  */
  struct mp_lists calls_at, frameless_calls, calls_of_callsite;
  /* The context's frames beyond its callsite.  */
  const uint32_t *frames;
  uint32_t depth;
  /* A call need agree with only this many of them.  Beyond its cold suffix, a
     cold context may run through a copy of the call that another unit has.  */
  uint32_t enough;
  /* For a function and a position in the frames, a list of the clones in
     which it can be entered.  */
  struct mp_map known;
  struct mp_lists entered;
};

static uint32_t entries (struct replayer *replayer, uint32_t function,
                         uint32_t position);

/* Add CLONE to LIST of REPLAYER unless it is there.  */

static void
add_entered (struct replayer *replayer, uint32_t list, uint32_t clone)
{
  MP_FOR_EACH_ITEM (present, &replayer->entered, list)
    if (present == clone)
      return;
  mp_lists_add (&replayer->entered, list, clone);
}

/* If CALL can reach FUNCTION with REPLAYER's frames from POSITION on, add the
   clones that it enters to LIST.  */

static void
replay_call (struct replayer *replayer, uint32_t call, uint32_t function,
             uint32_t position, uint32_t list)
{
  const struct mp_plan *plan = replayer->plan;
  const struct mp_program_call *record = &plan->program->calls.at[call];
  struct mp_span frames = plan->summary->callsites.at[record->callsite].frames;
  if (record->callee != function
      && (record->callee != MP_INDIRECT
          || !plan->program->functions.at[function].addressable))
    return;
  uint32_t agreed = 0;
  while (agreed < frames.count && position + agreed < replayer->depth
         && plan->summary->frame_indices.at[frames.first + agreed]
                == replayer->frames[position + agreed])
    agreed++;
  if (agreed < frames.count && position + agreed < replayer->enough)
    return;

  uint32_t callers
      = entries (replayer, record->caller,
                 agreed < frames.count ? replayer->depth : position + agreed);
  MP_FOR_EACH_ITEM (clone, &replayer->entered, callers)
    {
      const struct mp_redirection *redirection
          = mp_find_redirection (&plan->cloning, clone, call, function);
      add_entered (replayer, list,
                   redirection ? redirection->clone : function);
    }
}

/* Return the list of the clones in which FUNCTION is entered when its
   callers have REPLAYER's frames from POSITION on.  */

static uint32_t
entries (struct replayer *replayer, uint32_t function, uint32_t position)
{
  uint32_t fresh = replayer->known.count;
  uint32_t list
      = mp_map_intern (&replayer->known, mp_pair (function, position), fresh);
  if (list != fresh)
    return list;
  if (position < replayer->depth)
    MP_FOR_EACH_ITEM (call, &replayer->calls_at, replayer->frames[position])
      replay_call (replayer, call, function, position, list);
  MP_FOR_EACH_ITEM (call, &replayer->frameless_calls, function)
    replay_call (replayer, call, function, position, list);
  if (!mp_lists_head (&replayer->entered, list))
    add_entered (replayer, list, function);
  return list;
}

/* Return whether SIZE_RECORD of CALLSITE has a way through REPLAYER's plan
   that ends in a cold redirection.  */

static bool
arrives_cold (struct replayer *replayer, uint32_t callsite,
              const struct mp_context_size *size_record)
{
  const struct mp_plan *plan = replayer->plan;
  bool cold = false;
  replayer->frames
      = plan->summary->frame_indices.at + size_record->frames.first;
  replayer->depth = size_record->frames.count;
  MP_FOR_EACH_ITEM (call, &replayer->calls_of_callsite, callsite)
    {
      uint32_t list
          = entries (replayer, plan->program->calls.at[call].caller, 0);
      MP_FOR_EACH_ITEM (clone, &replayer->entered, list)
        cold |= mp_find_redirection (&plan->cloning, clone, call, MP_NONE)
                != NULL;
    }
  mp_map_release (&replayer->known);
  mp_lists_release (&replayer->entered);
  return cold;
}

/* Replay the contexts under SUFFIX of CALLSITE with REPLAYER.  Return NULL, or
   a message about the first that goes wrong.  */

static char *
verify_suffix (struct replayer *replayer, uint32_t callsite, uint32_t suffix)
{
  const struct mp_plan *plan = replayer->plan;
  const struct mp_suffix *record = &plan->summary->suffixes.at[suffix];
  bool promised
      = record->kind == MP_SUFFIX_COLD && !plan->outcomes[suffix].reason;
  replayer->enough
      = promised ? record->shared + record->frames.count : UINT32_MAX;
  for (uint32_t i = 0; i < record->size_records.count; i++)
    {
      const struct mp_context_size *size_record
          = &plan->summary->size_records.at[record->size_records.first + i];
      /* A unit that was compiled without verify-ccg kept no frames.  */
      if (size_record->frames.count
          && arrives_cold (replayer, callsite, size_record) != promised)
        return xasprintf ("%s context %" PRIu64
                          " is %s after cloning, against the plan",
                          mp_type_name (size_record->type), size_record->id,
                          promised ? "not cold" : "cold");
    }
  return NULL;
}

char *
mp_verify_plan (const struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  struct replayer replayer = { .plan = plan };
  for (uint32_t call = 0; call < plan->program->calls.length; call++)
    {
      const struct mp_program_call *record = &plan->program->calls.at[call];
      const struct mp_callsite *callsite
          = &summary->callsites.at[record->callsite];
      if (callsite->kind != MP_CALLSITE_CALL)
        mp_lists_add (&replayer.calls_of_callsite, record->callsite, call);
      else if (callsite->frames.count)
        mp_lists_add (&replayer.calls_at,
                      summary->frame_indices.at[callsite->frames.first], call);
      else if (record->callee < MP_INDIRECT)
        mp_lists_add (&replayer.frameless_calls, record->callee, call);
    }

  char *message = NULL;
  for (uint32_t callsite = 0; callsite < summary->callsites.length; callsite++)
    {
      const struct mp_callsite *record = &summary->callsites.at[callsite];
      if (plan->callsites[callsite].live && !plan->callsites[callsite].forced
          && record->decision == MP_MIXED)
        for (uint32_t i = 0; i < record->suffixes.count && !message; i++)
          message = verify_suffix (&replayer, callsite,
                                   record->suffixes.first + i);
    }
  mp_lists_release (&replayer.calls_at);
  mp_lists_release (&replayer.frameless_calls);
  mp_lists_release (&replayer.calls_of_callsite);
  return message;
}

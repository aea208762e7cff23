/* SPDX-License-Identifier: GPL-3.0-or-later */
/* verify.c -- replay every context through a plan.
   This uses none of the planner's work but its result: it finds each way in
   which the program's calls spell a context, and runs down the versions.  */
#include "plugin/support/index-lists.h"
#include "plugin/report/clone-remarks.h"
#include <inttypes.h>

struct replayer
{
  const struct mp_plan *plan;
  /* The calls by their innermost frame, and those without one by callee.  */
  struct mp_lists calls_at, frameless_calls, calls_of_site;
  /* The context's frames beyond its site.  */
  const uint32_t *frames;
  uint32_t depth;
  /* A call need agree with only this many of them.  Beyond its pattern, a cold
     context may run through a copy of the call that another unit has.  */
  uint32_t enough;
  /* For a function and a position in the frames, a list of the versions in
     which it can be entered.  */
  struct mp_map known;
  struct mp_lists entered;
};

static uint32_t entries (struct replayer *replayer, uint32_t function,
                         uint32_t position);

/* Add VERSION to LIST of REPLAYER unless it is there.  */

static void
add_entry (struct replayer *replayer, uint32_t list, uint32_t version)
{
  MP_FOR_EACH_ITEM (present, &replayer->entered, list)
    if (present == version)
      return;
  mp_lists_add (&replayer->entered, list, version);
}

/* If CALL can reach FUNCTION with REPLAYER's frames from POSITION on, add the
   versions that it enters to LIST.  */

static void
replay_call (struct replayer *replayer, uint32_t call, uint32_t function,
             uint32_t position, uint32_t list)
{
  const struct mp_plan *plan = replayer->plan;
  const struct mp_program_call *record = &plan->program->calls.at[call];
  struct mp_span frames = plan->summary->sites.at[record->site].frames;
  if (record->callee != function
      && (record->callee != MP_INDIRECT
          || !plan->program->functions.at[function].addressable))
    return;
  uint32_t agreed = 0;
  while (agreed < frames.count && position + agreed < replayer->depth
         && plan->summary->frames.at[frames.first + agreed]
                == replayer->frames[position + agreed])
    agreed++;
  if (agreed < frames.count && position + agreed < replayer->enough)
    return;

  uint32_t callers
      = entries (replayer, record->caller,
                 agreed < frames.count ? replayer->depth : position + agreed);
  MP_FOR_EACH_ITEM (version, &replayer->entered, callers)
    {
      const struct mp_step *step
          = mp_find_step (&plan->cloning, version, call, function);
      add_entry (replayer, list, step ? step->version : function);
    }
}

/* Return the list of the versions in which FUNCTION is entered when its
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
    add_entry (replayer, list, function);
  return list;
}

/* Return whether ENTRY of SITE has a way through REPLAYER's plan that ends in
   a cold step.  */

static bool
arrives_cold (struct replayer *replayer, uint32_t site,
              const struct mp_entry *entry)
{
  const struct mp_plan *plan = replayer->plan;
  bool cold = false;
  replayer->frames = plan->summary->frames.at + entry->frames.first;
  replayer->depth = entry->frames.count;
  MP_FOR_EACH_ITEM (call, &replayer->calls_of_site, site)
    {
      uint32_t list
          = entries (replayer, plan->program->calls.at[call].caller, 0);
      MP_FOR_EACH_ITEM (version, &replayer->entered, list)
        cold |= mp_find_step (&plan->cloning, version, call, MP_NONE) != NULL;
    }
  mp_map_release (&replayer->known);
  mp_lists_release (&replayer->entered);
  return cold;
}

/* Replay the contexts under TAIL of SITE with REPLAYER.  Return NULL, or a
   complaint about the first that goes wrong.  */

static char *
verify_tail (struct replayer *replayer, uint32_t site, uint32_t tail)
{
  const struct mp_plan *plan = replayer->plan;
  const struct mp_tail *record = &plan->summary->tails.at[tail];
  bool promised
      = record->kind == MP_TAIL_PATTERN && !plan->outcomes[tail].reason;
  replayer->enough
      = promised ? record->shared + record->frames.count : UINT32_MAX;
  for (uint32_t i = 0; i < record->entries.count; i++)
    {
      const struct mp_entry *entry
          = &plan->summary->entries.at[record->entries.first + i];
      /* A unit that was compiled without verify-ccg kept no frames.  */
      if (entry->frames.count
          && arrives_cold (replayer, site, entry) != promised)
        return xasprintf ("%s context %" PRIu64
                          " is %s after cloning, against the plan",
                          mp_type_name (entry->type), entry->id,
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
      const struct mp_site *site = &summary->sites.at[record->site];
      if (site->kind != MP_SITE_CALL)
        mp_lists_add (&replayer.calls_of_site, record->site, call);
      else if (site->frames.count)
        mp_lists_add (&replayer.calls_at,
                      summary->frames.at[site->frames.first], call);
      else if (record->callee < MP_INDIRECT)
        mp_lists_add (&replayer.frameless_calls, record->callee, call);
    }

  char *complaint = NULL;
  for (uint32_t site = 0; site < summary->sites.length; site++)
    {
      const struct mp_site *record = &summary->sites.at[site];
      if (plan->sites[site].live && !plan->sites[site].forced
          && record->verdict == MP_MIXED)
        for (uint32_t i = 0; i < record->tails.count && !complaint; i++)
          complaint = verify_tail (&replayer, site, record->tails.first + i);
    }
  mp_lists_release (&replayer.calls_at);
  mp_lists_release (&replayer.frameless_calls);
  mp_lists_release (&replayer.calls_of_site);
  return complaint;
}

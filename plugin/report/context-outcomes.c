/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-outcomes.c -- find what a plan does for each context.

   Inlining gives a context to several callsites, and one of them is reported
   for it: one where it is blocked, so that every miss is reported; else one
   that the context's callers reach; and among equals the copy with the longest
   inline stack.  */
#include "plugin/report/context-outcomes.h"

/* Order the outcomes LEFT and RIGHT by context, then by precedence.  */

static int
compare_outcomes (const void *left, const void *right)
{
  const struct mp_context_outcome *a = left;
  const struct mp_context_outcome *b = right;
  if (a->id != b->id)
    return MP_COMPARE (a->id, b->id);
  if (a->precedence != b->precedence)
    return MP_COMPARE (a->precedence, b->precedence);
  return a->depth != b->depth ? MP_COMPARE (b->depth, a->depth)
                              : MP_COMPARE (a->size_record, b->size_record);
}

/* Return how SIZE_RECORD, under SUFFIX, fares in PLAN.  */

static enum mp_precedence
precedence_of (const struct mp_plan *plan, uint32_t suffix,
               uint32_t size_record)
{
  enum mp_reason reason = plan->outcomes[suffix].reason;
  if (reason == MP_NOT_IN_LINK)
    return MP_DROPPED;
  if (!reason || plan->summary->size_records.at[size_record].type != MP_COLD)
    return MP_AS_PLANNED;
  return reason == MP_CALLER_ELSEWHERE || reason == MP_CALLER_UNKNOWN
             ? MP_UNREACHED
             : MP_BLOCKED;
}

mp_context_outcomes
mp_list_context_outcomes (const struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  mp_context_outcomes all = { 0 };
  for (uint32_t callsite = 0; callsite < summary->callsites.length; callsite++)
    {
      const struct mp_callsite *record = &summary->callsites.at[callsite];
      for (uint32_t i = 0; i < record->suffixes.count; i++)
        {
          struct mp_span size_records
              = summary->suffixes.at[record->suffixes.first + i].size_records;
          for (uint32_t size_record = size_records.first;
               size_record < size_records.first + size_records.count;
               size_record++)
            MP_PUSH (all, (struct mp_context_outcome){
                              summary->size_records.at[size_record].id,
                              precedence_of (plan, record->suffixes.first + i,
                                             size_record),
                              record->frames.count, callsite,
                              record->suffixes.first + i, size_record });
        }
    }
  MP_SORT (all, compare_outcomes);

  struct mp_map seen = { 0 };
  size_t kept = 0;
  for (size_t i = 0; i < all.length; i++)
    {
      struct mp_context_outcome reported = all.at[i];
      uint64_t key = mp_mix (
          mp_mix (reported.id,
                  summary->size_records.at[reported.size_record].bytes),
          summary->frame_indices
              .at[summary->callsites.at[reported.callsite].frames.first]);
      if (mp_map_intern (&seen, key, i) == i)
        all.at[kept++] = reported;
    }
  all.length = kept;
  mp_map_release (&seen);
  return all;
}

enum mp_reason
mp_why_missed (const struct mp_plan *plan,
               const struct mp_context_outcome *outcome, const char **blocker)
{
  const struct mp_summary *summary = plan->summary;
  struct mp_outcome planned = plan->outcomes[outcome->suffix];
  if (summary->size_records.at[outcome->size_record].type != MP_COLD
      || !planned.reason || plan->callsites[outcome->callsite].forced)
    return MP_REASON_OK;
  *blocker = planned.reason >= MP_INTERPOSABLE
                 ? plan->program->functions.at[planned.blocker].name
                 : mp_string_pool_get (
                     &summary->strings,
                     summary->frames.at[planned.blocker].function);
  /* The planner takes any call that it lacks to be in another file.  */
  if (planned.reason == MP_CALLER_ELSEWHERE
      && summary->frames.at[planned.blocker].unmatched)
    return summary->frames.at[planned.blocker].unmatched;
  return planned.reason;
}

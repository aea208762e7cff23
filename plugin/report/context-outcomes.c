/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-outcomes.c -- find what a plan does for each context.

   Inlining gives a context to several sites, and one of them speaks for it:
   one where it is held up, so that no miss goes unsaid; else one that the
   context's callers reach; and among equals the copy with the longest inline
   stack.  */
#include "plugin/report/context-outcomes.h"

/* Order the findings LEFT and RIGHT by context, then by precedence.  */

static int
compare_findings (const void *left, const void *right)
{
  const struct mp_finding *a = left;
  const struct mp_finding *b = right;
  if (a->id != b->id)
    return MP_COMPARE (a->id, b->id);
  if (a->fate != b->fate)
    return MP_COMPARE (a->fate, b->fate);
  return a->depth != b->depth ? MP_COMPARE (b->depth, a->depth)
                              : MP_COMPARE (a->entry, b->entry);
}

/* Return how ENTRY, under TAIL, fares in PLAN.  */

static enum mp_fate
fate_of (const struct mp_plan *plan, uint32_t tail, uint32_t entry)
{
  enum mp_reason reason = plan->outcomes[tail].reason;
  if (reason == MP_NOT_IN_LINK)
    return MP_DROPPED;
  if (!reason || plan->summary->entries.at[entry].type != MP_COLD)
    return MP_AS_PLANNED;
  return reason == MP_CALLER_ELSEWHERE || reason == MP_CALLER_UNKNOWN
             ? MP_UNREACHED
             : MP_HELD_UP;
}

mp_findings
mp_list_findings (const struct mp_plan *plan)
{
  const struct mp_summary *summary = plan->summary;
  mp_findings all = { 0 };
  for (uint32_t site = 0; site < summary->sites.length; site++)
    {
      const struct mp_site *record = &summary->sites.at[site];
      for (uint32_t i = 0; i < record->tails.count; i++)
        {
          struct mp_span entries
              = summary->tails.at[record->tails.first + i].entries;
          for (uint32_t entry = entries.first;
               entry < entries.first + entries.count; entry++)
            MP_PUSH (all, (struct mp_finding){
                              summary->entries.at[entry].id,
                              fate_of (plan, record->tails.first + i, entry),
                              record->frames.count, site,
                              record->tails.first + i, entry });
        }
    }
  MP_SORT (all, compare_findings);

  struct mp_map seen = { 0 };
  size_t kept = 0;
  for (size_t i = 0; i < all.length; i++)
    {
      struct mp_finding finding = all.at[i];
      uint64_t key = mp_mix (
          mp_mix (finding.id, summary->entries.at[finding.entry].bytes),
          summary->frames.at[summary->sites.at[finding.site].frames.first]);
      if (mp_map_intern (&seen, key, i) == i)
        all.at[kept++] = finding;
    }
  all.length = kept;
  mp_map_release (&seen);
  return all;
}

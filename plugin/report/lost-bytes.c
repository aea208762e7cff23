/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lost-bytes.c -- warn if much of what a profile places gets no hint.

   The share is always that of the whole profile, so a build of many units
   warns only where one of them loses a tenth by itself.  */
#include "plugin/report/lost-bytes.h"
#include "plugin/match/match-groups.h"
#include "plugin/report/context-outcomes.h"
#include "profile/support/demangle.h"

/* The lost bytes.  All zeros is none.  */
struct losses
{
  /* For each reason their sum, the largest single loss, and its blocker.  */
  double bytes[MP_REASONS];
  uint64_t largest[MP_REASONS];
  const char *blockers[MP_REASONS];
  /* The keys of the losses that were added.  */
  struct mp_map seen;
};

/* Add to LOSSES the BYTES that are lost for REASON and BLOCKER, unless those
   of KEY were added before.  Return whether they are new.  */

static bool
add_loss (struct losses *losses, uint64_t key, uint64_t bytes,
          enum mp_reason reason, const char *blocker)
{
  uint32_t fresh = losses->seen.count;
  if (mp_map_intern (&losses->seen, key, fresh) != fresh)
    return false;
  losses->bytes[reason] += (double) bytes;
  if (bytes >= losses->largest[reason])
    {
      losses->largest[reason] = bytes;
      losses->blockers[reason] = blocker;
    }
  return true;
}

/* Return the warning that OPTIONS ask for about LOSSES out of PLACED bytes, or
   NULL.  Free the memory of LOSSES.  */

static char *
finish_losses (struct losses *losses, uint64_t placed,
               const struct mp_options *options)
{
  mp_map_release (&losses->seen);
  double lost = 0;
  enum mp_reason main_cause = MP_REASON_OK;
  for (int reason = 0; reason < MP_REASONS; reason++)
    {
      lost += losses->bytes[reason];
      if (losses->bytes[reason] > losses->bytes[main_cause])
        main_cause = reason;
    }
  double percent = lost < (double) placed ? 100 * lost / (double) placed : 100;
  if (!main_cause
      || percent <= (double) mp_setting (options, MP_OPT_LOSS_WARNING))
    return NULL;
  char *why = mp_explain_reason (main_cause, losses->blockers[main_cause]);
  char *warning = xasprintf ("%.0f%% of the bytes that the profile places get "
                             "no hint; the main cause: %s",
                             percent, why);
  free (why);
  return warning;
}

uint64_t
mp_placed_bytes (const struct mp_frame_map *map)
{
  if (mp_uses_groups (map))
    return map->rule.placed_bytes;
  uint64_t bytes = 0;
  struct mp_context context;
  for (uint32_t i = 0; i < mp_profile_count (map->profile, MP_CONTEXTS); i++)
    if (mp_context_type (map, i, &context) == MP_COLD)
      bytes = mp_saturating_add (bytes, context.counters[MP_BYTES]);
  return bytes;
}

/* Return whether a marked call of MAP's unit was a tail call of its own
   function, and has become a loop.  */

static bool
has_mark_in_loop (const struct mp_frame_map *map)
{
  for (uint32_t i = 0;
       mp_uses_groups (map) && i < mp_profile_count (map->profile, MP_MARKS);
       i++)
    {
      uint32_t frame = mp_profile_mark (map->profile, i);
      const struct mp_body_call *call = mp_call_of_frame (map, frame);
      if (call && (map->cold_rule.marks >> i & 1) && mp_is_in_loop (map, frame)
          && call->target == mp_function_of_frame (map, frame))
        return true;
    }
  return false;
}

char *
mp_match_loss_warning (const struct mp_frame_map *map,
                       const struct mp_match_log *log)
{
  if (mp_setting (map->options, MP_OPT_LOSS_WARNING) == 100)
    return NULL;
  if (log->unset_marks & map->cold_rule.marks)
    return xstrdup (
        "a marked call must stay a tail call, so the allocations under it may "
        "get the wrong heap; use -fplugin-arg-memprof-classify=budget");
  if (has_mark_in_loop (map))
    return xstrdup (
        "a marked recursive call has become a loop, so the allocations under "
        "it "
        "may get the wrong heap; profile with the options of this build");
  struct losses losses = { 0 };
  for (size_t i = 0; i < log->contexts.length; i++)
    {
      const struct mp_logged_context *logged = &log->contexts.at[i];
      struct mp_context context;
      const char *function;
      /* A call with a hint of its own has what the user wants.  */
      if (!logged->reason || logged->reason == MP_HINTED_BY_HAND
          || !mp_is_placed (map, logged->context, &context))
        continue;
      mp_locate_frame (map,
                       mp_profile_stack (map->profile, context.stack).frame,
                       &function);
      add_loss (&losses, logged->context, context.counters[MP_BYTES],
                logged->reason, function);
    }
  return finish_losses (&losses, losses.seen.count ? mp_placed_bytes (map) : 0,
                        map->options);
}

char *
mp_plan_loss_warning (const struct mp_plan *plan)
{
  struct losses losses = { 0 };
  mp_context_outcomes all = mp_list_context_outcomes (plan);
  for (size_t i = 0; i < all.length; i++)
    {
      const char *blocker;
      enum mp_reason reason = mp_why_missed (plan, &all.at[i], &blocker);
      /* Another unit may have the copy of an inline function that is used.  */
      if (reason && reason != MP_NOT_IN_LINK)
        add_loss (&losses, i,
                  plan->summary->size_records.at[all.at[i].size_record].bytes,
                  reason, blocker);
    }
  MP_RELEASE (all);
  return finish_losses (&losses, plan->summary->placed_bytes, plan->options);
}

char *
mp_mark_plan_loss_warning (const struct mp_mark_plan *plan,
                           mp_remark_sink *sink)
{
  const struct mp_summary *summary = plan->summary;
  struct losses losses = { 0 };
  struct mp_map in_link = { 0 };
  for (size_t i = 0; i < plan->program->calls.length; i++)
    {
      const struct mp_program_call *call = &plan->program->calls.at[i];
      const struct mp_group_site *site = mp_site_of (plan, call);
      if (!site->bytes)
        continue;
      mp_map_intern (&in_link, site->frame, 0);

      enum mp_reason reason;
      free (mp_planned_tree (plan, call->caller, call, &reason));
      if (!reason || !add_loss (&losses, site->frame, site->bytes, reason, ""))
        continue;
      mp_remark_missed_site (sink, mp_summary_location (summary, site->frame),
                             site->bytes, reason, "");
    }
  /* These are not warned of, since another binary may have the copy of an
     inline function that is used.  */
  for (uint32_t i = 0; i < summary->sites.length; i++)
    {
      const struct mp_group_site *site = &summary->sites.at[i];
      if (site->bytes && mp_map_intern (&in_link, site->frame, i + 1) == i + 1)
        {
          char *name = mp_demangle (
              mp_string_pool_get (&summary->strings,
                                  summary->frames.at[site->frame].function),
              true);
          mp_remark_missed_site (sink,
                                 mp_summary_location (summary, site->frame),
                                 site->bytes, MP_NOT_IN_LINK, name);
          free (name);
        }
    }
  mp_map_release (&in_link);
  return finish_losses (&losses, summary->placed_bytes, plan->options);
}

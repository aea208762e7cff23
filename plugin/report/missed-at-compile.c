/* SPDX-License-Identifier: GPL-3.0-or-later */
/* missed-at-compile.c -- report the cold contexts that a unit cannot match. */
#include "plugin/report/reports.h"
#include "plugin/match/match-groups.h"
#include "profile/indexed/lookup.h"
#include "profile/support/demangle.h"

enum stack_state
{
  UNSEEN,
  MATCHED,
  UNMATCHED
};

/* The bytes of pooled contexts that are lost at one frame.  */
struct pooled_loss
{
  uint32_t frame;
  enum mp_reason reason;
  uint64_t bytes;
};

struct reporter
{
  struct mp_frame_map *map;
  mp_remark_sink *sink;
  /* The contexts that were reported.  */
  struct mp_map reported;
  /* There are too many pooled contexts to list, so they are summed by frame.
     The map has the index of each frame's sum.  */
  MP_VEC (struct pooled_loss) pooled;
  struct mp_map pooled_frames;
};

/* Have REPORTER say once that the context INDEX, if placed, is lost for REASON
   at FRAME.  MP_NONE stands for its innermost.  */

static void
report_context (struct reporter *reporter, uint32_t index, uint32_t frame,
                enum mp_reason reason)
{
  struct mp_frame_map *map = reporter->map;
  struct mp_context context;
  uint32_t fresh = reporter->reported.count;
  if (!mp_is_placed (map, index, &context)
      || mp_map_intern (&reporter->reported, index, fresh) != fresh)
    return;
  if (frame == MP_NONE)
    frame = mp_profile_stack (map->profile, context.stack).frame;
  if (mp_uses_groups (map) && context.heap != MP_COLD_HEAP)
    {
      uint32_t sum = mp_map_intern (&reporter->pooled_frames, frame,
                                    reporter->pooled.length);
      if (sum == reporter->pooled.length)
        MP_PUSH (reporter->pooled, (struct pooled_loss){ frame, reason, 0 });
      uint64_t *bytes = &reporter->pooled.at[sum].bytes;
      *bytes = mp_saturating_add (*bytes, context.counters[MP_BYTES]);
      return;
    }
  const char *function;
  struct mp_location where = mp_locate_frame (map, frame, &function);
  mp_remark_missed (reporter->sink, where, context.id,
                    context.counters[MP_BYTES], reason, function);
}

/* Tell SINK that no context of MAP can be followed through FRAME.  */

static void
report_lost_call (struct mp_frame_map *map, mp_remark_sink *sink,
                  const struct mp_unmatched_frame *frame)
{
  const char *function;
  struct mp_location where = mp_locate_frame (map, frame->frame, &function);
  char *name = mp_demangle (function, true);
  mp_remark (sink, MP_MISSED, where,
             frame->reason == MP_AMBIGUOUS_CALL
                 ? "it is ambiguous which call in %s was profiled here, so no "
                   "hint passes through it"
                 : "%s has lost the call that was profiled here, so no hint "
                   "passes through it",
             name);
  free (name);
}

/* Have REPORTER tell of the frames for which the unit has no call.  */

static void
report_unmatched_frames (struct reporter *reporter)
{
  struct mp_frame_map *map = reporter->map;
  for (size_t i = 0; i < map->unmatched.length; i++)
    {
      const struct mp_unmatched_frame *frame = &map->unmatched.at[i];
      /* Another function with the same name may have taken it.  */
      if (mp_call_of_frame (map, frame->frame))
        continue;
      struct mp_span contexts
          = mp_find_contexts (map->profile, &frame->frame, 1);
      for (uint32_t context = 0; context < contexts.count; context++)
        report_context (reporter, contexts.first + context, frame->frame,
                        frame->reason);
      if (mp_uses_groups (map)
              ? mp_marks_at (map, frame->frame)
              : mp_find_arcs (map->profile, frame->frame).count)
        report_lost_call (map, reporter->sink, frame);
    }
}

/* Have REPORTER tell of the cold contexts that the unit should have matched,
   and that are not among the MATCHED.  This reads the whole profile.  */

static void
report_unmatched_contexts (struct reporter *reporter,
                           const struct mp_map *matched)
{
  struct mp_frame_map *map = reporter->map;
  mp_indices frames = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (map->profile, MP_CONTEXTS); i++)
    {
      struct mp_context context;
      if (mp_map_find (matched, i) != MP_NONE
          || mp_context_type (map, i, &context) != MP_COLD)
        continue;
      uint32_t frame;
      mp_profile_frames (map->profile, context.stack, &frames);
      enum mp_reason reason = mp_why_unmatched (map, &frames, &frame);
      if (reason)
        report_context (reporter, i, frame, reason);
    }
  MP_RELEASE (frames);
}

void
mp_report_missed (struct mp_frame_map *map, const struct mp_match_log *log,
                  mp_remark_sink *sink)
{
  struct reporter reporter = { .map = map, .sink = sink };
  struct mp_map matched = { 0 };
  for (size_t i = 0; i < map->other_programs.length; i++)
    {
      const struct mp_source_function *function
          = map->functions.at[map->other_programs.at[i]];
      char *name = mp_demangle (function->name, true);
      mp_remark (sink, MP_MISSED,
                 (struct mp_location){ function->file, function->line,
                                       function->column },
                 "%s gets no hints, since its calls are not those of the "
                 "profiled function of that name",
                 name);
      free (name);
    }
  for (const struct mp_logged_context *logged = log->contexts.at;
       logged < log->contexts.at + log->contexts.length; logged++)
    if (logged->reason)
      report_context (&reporter, logged->context, MP_NONE, logged->reason);
    else
      mp_map_intern (&matched, logged->context, 0);
  report_unmatched_frames (&reporter);
  report_unmatched_contexts (&reporter, &matched);
  for (size_t i = 0; i < reporter.pooled.length; i++)
    {
      const struct pooled_loss *loss = &reporter.pooled.at[i];
      const char *function;
      struct mp_location where = mp_locate_frame (map, loss->frame, &function);
      mp_remark_missed_site (sink, where, loss->bytes, loss->reason, function);
    }
  MP_RELEASE (reporter.pooled);
  mp_map_release (&reporter.pooled_frames);
  mp_map_release (&matched);
  mp_map_release (&reporter.reported);
}

/* Return whether STACK of PROFILE has one of the frames in UNMATCHED.  STATES
   keep the answer for each stack, and PATH is room to work in.  */

static bool
has_unmatched_frame (struct mp_profile *profile, uint32_t stack,
                     const struct mp_map *unmatched, unsigned char *states,
                     mp_indices *path)
{
  enum stack_state state = UNSEEN;
  for (path->length = 0; !state;)
    if (stack >= mp_profile_count (profile, MP_STACKS)
        || path->length > MP_MAX_DEPTH)
      state = MATCHED;
    else if (!(state = states[stack]))
      {
        struct mp_stack top = mp_profile_stack (profile, stack);
        MP_PUSH (*path, stack);
        if (mp_map_find (unmatched, top.frame) != MP_NONE)
          state = UNMATCHED;
        stack = top.caller;
      }
  for (size_t i = 0; i < path->length; i++)
    states[path->at[i]] = state;
  return state == UNMATCHED;
}

/* Return the share of MAP's placed bytes whose contexts have one of the
   frames in UNMATCHED.  This reads the whole profile.  */

static double
unmatched_share (struct mp_frame_map *map, const struct mp_map *unmatched)
{
  struct mp_profile *profile = map->profile;
  unsigned char *states
      = XCNEWVEC (unsigned char, mp_profile_count (profile, MP_STACKS));
  mp_indices path = { 0 };
  double placed = 0;
  double lost = 0;
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_CONTEXTS); i++)
    {
      struct mp_context context;
      if (!mp_is_placed (map, i, &context))
        continue;
      placed += (double) context.counters[MP_BYTES];
      if (has_unmatched_frame (profile, context.stack, unmatched, states,
                               &path))
        lost += (double) context.counters[MP_BYTES];
    }
  MP_RELEASE (path);
  free (states);
  return lost > 0 ? lost / placed : 0;
}

char *
mp_stale_profile_warning (struct mp_frame_map *map)
{
  struct mp_map unmatched = { 0 };
  bool lost_mark = false;
  /* Another program may share some of the profiled one's code.  */
  for (size_t i = 0; map->unit_known && i < map->unmatched.length; i++)
    {
      uint32_t frame = map->unmatched.at[i].frame;
      if (mp_call_of_frame (map, frame))
        continue;
      /* The groups rule needs no other frames.  */
      uint64_t mark = mp_uses_groups (map) ? mp_marks_at (map, frame) : 0;
      if (!mp_uses_groups (map) || mark
          || mp_find_rule (map->profile, frame).root != MP_NONE)
        mp_map_intern (&unmatched, frame, 0);
      lost_mark |= (mark & map->cold_rule.marks) != 0;
    }
  double percent
      = unmatched.count ? 100 * unmatched_share (map, &unmatched) : 0;
  mp_map_release (&unmatched);
  if (percent <= 0)
    return lost_mark ? xasprintf (
               "a call that '%s' marks is no longer in '%s', so hot "
               "data may get the cold hint; profile again",
               map->options->values[MP_OPT_USE].text, map->path)
                     : NULL;
  return xasprintf ("%s%.1f%% of the %s bytes in '%s' no longer match the "
                    "calls in '%s'; profile again%s",
                    percent < 0.1 ? "under " : "",
                    percent < 0.1 ? 0.1 : percent,
                    mp_uses_groups (map) ? "placed" : "cold",
                    map->options->values[MP_OPT_USE].text, map->path,
                    map->hooks->stale_advice);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* missed-at-compile.c -- report the cold contexts that a unit cannot match. */
#include "plugin/report/missed-at-compile.h"
#include "plugin/correlate/frame-map.h"
#include "profile/support/demangle.h"
#include "profile/indexed/lookup.h"

enum stack_state
{
  UNSEEN,
  MATCHED,
  STRAYED
};

bool
mp_is_cold (struct mp_matcher *matcher, uint32_t index,
            struct mp_context *context)
{
  *context = mp_profile_context (matcher->profile, index);
  return mp_classify (matcher->options->values,
                      mp_profile_totals (matcher->profile), context)
         == MP_COLD;
}

void
mp_report_miss (struct mp_matcher *matcher, uint32_t index, uint32_t frame,
                enum mp_reason reason)
{
  struct mp_context context;
  uint32_t fresh = matcher->reported.count;
  if (!matcher->sink || !mp_is_cold (matcher, index, &context)
      || mp_map_intern (&matcher->reported, index, fresh) != fresh)
    return;
  if (frame == MP_NONE)
    frame = mp_profile_stack (matcher->profile, context.stack).frame;
  const char *function;
  struct mp_location where = mp_locate_frame (matcher, frame, &function);
  mp_remark_missed (matcher->sink, where, context.id,
                    context.counters[MP_BYTES], reason, function);
}

uint32_t
mp_give_up (struct mp_matcher *matcher, enum mp_reason reason)
{
  for (size_t i = 0; matcher->sink && i < matcher->selection.length; i++)
    mp_report_miss (matcher, matcher->selection.at[i].context, MP_NONE,
                    reason);
  return MP_NONE;
}

/* Return whether STACK of PROFILE has one of the frames in STRAYS.  STATES
   keep the answer for each stack, and PATH is room to work in.  */

static bool
has_strayed (struct mp_profile *profile, uint32_t stack,
             const struct mp_map *strays, unsigned char *states,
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
        if (mp_map_find (strays, top.frame) != MP_NONE)
          state = STRAYED;
        stack = top.caller;
      }
  for (size_t i = 0; i < path->length; i++)
    states[path->at[i]] = state;
  return state == STRAYED;
}

/* Return the share of MATCHER's cold bytes whose contexts have one of the
   frames in STRAYS.  This reads the whole profile.  */

static double
strayed_share (struct mp_matcher *matcher, const struct mp_map *strays)
{
  struct mp_profile *profile = matcher->profile;
  unsigned char *states
      = XCNEWVEC (unsigned char, mp_profile_count (profile, MP_STACKS));
  mp_indices path = { 0 };
  double cold = 0;
  double strayed = 0;
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_CONTEXTS); i++)
    {
      struct mp_context context;
      if (!mp_is_cold (matcher, i, &context))
        continue;
      cold += (double) context.counters[MP_BYTES];
      if (has_strayed (profile, context.stack, strays, states, &path))
        strayed += (double) context.counters[MP_BYTES];
    }
  MP_RELEASE (path);
  free (states);
  return strayed > 0 ? strayed / cold : 0;
}

/* Tell MATCHER's sink that no context can be followed through STRAY.  */

static void
report_lost_call (struct mp_matcher *matcher, const struct mp_stray *stray)
{
  const char *function;
  struct mp_location where
      = mp_locate_frame (matcher, stray->frame, &function);
  char *name = mp_demangle (function, true);
  mp_remark (matcher->sink, MP_MISSED, where,
             stray->reason == MP_AMBIGUOUS_CALL
                 ? "it is ambiguous which call in %s was profiled here, so no "
                   "hint passes through it"
                 : "%s has lost the call that was profiled here, so no hint "
                   "passes through it",
             name);
  free (name);
}

double
mp_report_strays (struct mp_matcher *matcher)
{
  struct mp_map strays = { 0 };
  for (size_t i = 0; i < matcher->strays.length; i++)
    {
      const struct mp_stray *stray = &matcher->strays.at[i];
      /* Another function with the same name may have taken it.  */
      if (mp_map_find (&matcher->home_of_frame, stray->frame) != MP_NONE)
        continue;

      mp_map_intern (&strays, stray->frame, 0);
      struct mp_span contexts
          = mp_find_contexts (matcher->profile, &stray->frame, 1);
      for (uint32_t context = 0; context < contexts.count; context++)
        mp_report_miss (matcher, contexts.first + context, stray->frame,
                        stray->reason);
      if (matcher->sink && mp_find_arcs (matcher->profile, stray->frame).count)
        report_lost_call (matcher, stray);
    }
  double share = strays.count ? strayed_share (matcher, &strays) : 0;
  mp_map_release (&strays);
  return share;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* correlate.c -- give each call in the source its frame in the profile.

   Calls are mapped to the profile's frames, never the other way round.  So
   every unit names a frame alike, whatever it knows of its source, and
   contexts keep their ids.  A call that gets no frame is on no pattern, which
   can lose a hint but not invent one.  */
#include "plugin/correlate/frame-map.h"
#include "plugin/correlate/lcs.h"
#include "plugin/correlate/llvm/callsite-match.h"
#include "plugin/correlate/function-lookup.h"
#include "plugin/source/callsite-signature.h"
#include "profile/indexed/lookup.h"

/* Note in MATCHER that the profile's FRAME has PARTNER among the calls of
   FUNCTION, or why it has none.  */

static void
settle_frame (struct mp_matcher *matcher, struct mp_source_function *function,
              uint32_t frame, uint32_t partner)
{
  if (partner < MP_NAMESAKE)
    {
      bool ignored = mp_is_ignored_frame (matcher, frame);
      function->calls.at[partner].frame = ignored ? MP_LOST_FRAME : frame;
      uint32_t fresh = matcher->homes.length;
      if (mp_map_intern (&matcher->home_of_frame, frame, fresh) == fresh)
        MP_PUSH (matcher->homes, (struct mp_home){ function, partner });
    }
  else if (partner != MP_NAMESAKE && !mp_is_ignored_frame (matcher, frame))
    {
      function->drifted = true;
      MP_PUSH (matcher->strays,
               (struct mp_stray){ frame, partner == MP_NONE
                                             ? MP_NO_SUCH_CALL
                                             : MP_AMBIGUOUS_CALL });
    }
}

/* Give frames to the calls of FUNCTION in MATCHER, which had OUTLINE.  */

static void
follow_outline (struct mp_matcher *matcher,
                struct mp_source_function *function, const char *signature)
{
  struct mp_span frames
      = mp_find_frames (matcher->profile, function->profiled);
  mp_outlined_calls calls = { 0 };
  struct mp_map by_position = { 0 };
  mp_follow_outline (signature, function,
                     mp_setting (matcher->options, MP_OPT_SALVAGE), &calls);
  for (uint32_t i = 0; i < calls.length; i++)
    mp_map_intern (&by_position,
                   mp_pair (calls.at[i].line_offset, calls.at[i].column), i);
  function->aligned = strcmp (signature, function->signature) != 0;
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    {
      struct mp_frame frame = mp_profile_frame (matcher->profile, i);
      uint32_t call = mp_map_find (&by_position,
                                   mp_pair (frame.line_offset, frame.column));
      /* GCC adds a few calls after the signature is taken.  */
      if (call != MP_NONE || function->aligned)
        settle_frame (matcher, function, i,
                      call == MP_NONE ? MP_NONE : calls.at[call].partner);
    }
  mp_map_release (&by_position);
  MP_RELEASE (calls);
}

/* Likewise without an signature.  */

static void
fit_frames (struct mp_matcher *matcher, struct mp_source_function *function)
{
  mp_indices partners = { 0 };
  uint32_t first = mp_find_frames (matcher->profile, function->profiled).first;
  mp_fit_frames (matcher, function, &partners);
  function->aligned = true;
  for (uint32_t i = 0; i < partners.length; i++)
    settle_frame (matcher, function, first + i, partners.at[i]);
  for (struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    if (call->frame == MP_NONE)
      call->frame = function->calls.at[call->twin].frame;
  MP_RELEASE (partners);
}

/* Mark the calls of FUNCTION in MATCHER through which contexts may pass
   without a frame.  Return whether that was news.  */

static bool
mark_lost_frames (struct mp_matcher *matcher,
                  struct mp_source_function *function)
{
  bool marked = false;
  for (struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    if (call->in_tail && call->frame == MP_NONE && !function->drifted
        && (call->allocator || (call->target && call->target->relays)
            || mp_profiled_callee (matcher, call) != MP_NONE))
      {
        call->frame = MP_LOST_FRAME;
        marked = function->aligned = function->relays = true;
      }
  return marked;
}

/* Give up all the frames of the profile's function PROFILED, for REASON.  */

static void
abandon (struct mp_matcher *matcher, uint32_t profiled, enum mp_reason reason)
{
  struct mp_span frames = mp_find_frames (matcher->profile, profiled);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    MP_PUSH (matcher->strays, (struct mp_stray){ i, reason });
}

/* Give up the functions that the profile has in MATCHER's main file, and that
   it no longer defines.  */

static void
abandon_removed (struct mp_matcher *matcher)
{
  bool only_of_its_name
      = mp_find_units (matcher->profile, matcher->path).count == 1;
  for (uint32_t i = 0; i < mp_profile_count (matcher->profile, MP_FUNCTIONS);
       i++)
    {
      const char *file = mp_profile_function (matcher->profile, i).file;
      if (!mp_claimant (matcher, i)
          && (only_of_its_name
                  ? !strcmp (lbasename (file), lbasename (matcher->path))
                  : !strcmp (file, matcher->recorded_path)))
        abandon (matcher, i, MP_NO_SUCH_FUNCTION);
    }
}

/* Charge the contexts that allocate in PROFILED, a library's function which
   clang has inlined, to the call into that library, as our profiler does.  */

static void
adopt_contexts (struct mp_matcher *matcher, uint32_t profiled)
{
  struct mp_profile *profile = matcher->profile;
  struct mp_span frames = mp_find_frames (profile, profiled);
  for (uint32_t frame = frames.first; frame < frames.first + frames.count;
       frame++)
    {
      struct mp_span contexts = mp_find_contexts (profile, &frame, 1);
      for (uint32_t i = contexts.first; i < contexts.first + contexts.count;
           i++)
        {
          uint32_t rest = mp_profile_context (profile, i).stack;
          for (size_t depth = 0; rest != MP_NONE && depth < MP_MAX_DEPTH;
               depth++)
            {
              struct mp_stack top = mp_profile_stack (profile, rest);
              const struct mp_source_function *owner = mp_claimant (
                  matcher, mp_profile_frame (profile, top.frame).function);
              if (!owner || !owner->library)
                break;
              rest = top.caller;
            }

          MP_PUSH (matcher->adopted, (struct mp_selected){ i, rest });
        }
    }
}

/* Order the selected contexts LEFT and RIGHT by their stacks.  */

static int
compare_selected (const void *left, const void *right)
{
  const struct mp_selected *a = left;
  const struct mp_selected *b = right;
  return MP_COMPARE (mp_pair (a->stack, a->context),
                     mp_pair (b->stack, b->context));
}

void
mp_match_bodies (struct mp_matcher *matcher)
{
  if (matcher->from_llvm)
    mp_identify_renamed (matcher);
  for (size_t i = 0; i < matcher->functions.length; i++)
    {
      struct mp_source_function *function = matcher->functions.at[i];
      if (function->profiled == MP_NONE)
        continue;
      const char *signature
          = mp_profile_function (matcher->profile, function->profiled)
                .signature;
      if (function->library)
        adopt_contexts (matcher, function->profiled);
      else if (*signature)
        follow_outline (matcher, function, signature);
      else
        fit_frames (matcher, function);
    }
  MP_SORT (matcher->adopted, compare_selected);
  for (size_t i = 0; i < matcher->doubled.length; i++)
    abandon (matcher, matcher->doubled.at[i], MP_AMBIGUOUS_CALL);
  if (matcher->functions_changed)
    abandon_removed (matcher);

  for (bool marked = matcher->from_llvm; marked;)
    {
      marked = false;
      for (size_t i = 0; i < matcher->functions.length; i++)
        marked |= mark_lost_frames (matcher, matcher->functions.at[i]);
    }
}

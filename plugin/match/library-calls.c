/* SPDX-License-Identifier: GPL-3.0-or-later */
/* library-calls.c -- judge whether a call into foreign code gets a scope.  */
#include "plugin/match/library-calls.h"
#include "plugin/correlate/frame-map.h"
#include "plugin/correlate/function-lookup.h"
#include "plugin/report/missed-at-compile.h"
#include "profile/indexed/lookup.h"

/* Return whether the profile's FRAME is where a cold context of MATCHER
   allocates, so that a scope may be open around its call.  */

static bool
opens_cold_scope (struct mp_matcher *matcher, uint32_t frame)
{
  uint32_t known = mp_map_find (&matcher->cold_leaves, frame);
  if (known != MP_NONE)
    return known;
  struct mp_span contexts = mp_find_contexts (matcher->profile, &frame, 1);
  struct mp_context context;
  bool cold = false;
  for (uint32_t i = 0; i < contexts.count && !cold; i++)
    cold = mp_is_cold (matcher, contexts.first + i, &context);
  return mp_map_intern (&matcher->cold_leaves, frame, cold);
}

/* Return whether CONTEXT of MATCHER may allocate inside a cold scope.  */

static bool
may_inherit (struct mp_matcher *matcher, const struct mp_context *context)
{
  mp_indices frames = { 0 };
  mp_profile_frames (matcher->profile, context->stack, &frames);
  bool nested = context->flags & MP_CONTEXT_PARTIAL;
  for (size_t i = 1; i < frames.length && !nested; i++)
    nested = opens_cold_scope (matcher, frames.at[i]);
  MP_RELEASE (frames);
  return nested;
}

/* Return whether contexts go on from the call in MATCHER's hand into code that
   is not a library's.  */

static bool
enters_profiled_code (struct mp_matcher *matcher)
{
  struct mp_span arcs = mp_find_arcs (matcher->profile, matcher->frames.at[0]);
  for (uint32_t i = arcs.first; i < arcs.first + arcs.count; i++)
    {
      const struct mp_source_function *callee
          = mp_claimant (matcher, mp_profile_arc (matcher->profile, i).callee);
      if (!callee || !callee->library)
        return true;
    }
  return false;
}

/* Return whether the callee of the call in MATCHER's hand may end in a tail
   call that passes a hint of its own, which would outrank that of a scope.  */

static bool
may_hide_own_hint (struct mp_matcher *matcher)
{
  const struct mp_body_call *call
      = mp_call_of_frame (matcher, matcher->frames.at[0]);
  uint32_t callee = call && !(call->target && call->target->library)
                        ? mp_profiled_callee (matcher, call)
                        : MP_NONE;
  struct mp_span frames = callee == MP_NONE
                              ? (struct mp_span){ 0 }
                              : mp_find_frames (matcher->profile, callee);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    if (mp_may_be_lost (matcher, i))
      return true;
  return false;
}

bool
mp_scope_is_unsound (struct mp_matcher *matcher)
{
  return matcher->from_llvm
         && (enters_profiled_code (matcher) || may_hide_own_hint (matcher));
}

bool
mp_needs_scope (struct mp_matcher *matcher, enum mp_site_kind *kind)
{
  bool cold = false;
  bool nested = false;
  for (size_t i = 0; i < matcher->selection.length && !nested; i++)
    {
      struct mp_context context;
      if (mp_is_cold (matcher, matcher->selection.at[i].context, &context))
        cold = true;
      else
        nested = may_inherit (matcher, &context);
    }
  *kind = nested ? MP_SITE_NESTED_SCOPE : MP_SITE_SCOPE;
  return cold || nested;
}

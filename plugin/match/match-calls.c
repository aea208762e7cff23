/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-calls.c -- match the calls of a unit against a profile.
   Calls are matched once, after early inlining, by their inline stacks.  Each
   copy of an allocation thus gets just the contexts that agree with it, in
   whatever order things were inlined, and the out-of-line original keeps all
   of its own.  */
#include "plugin/match/match-calls.h"
#include "plugin/correlate/frame-map.h"
#include "plugin/match/context-query.h"
#include "plugin/correlate/function-lookup.h"
#include "plugin/report/llvm-match-info.h"
#include "plugin/report/missed-at-compile.h"
#include "plugin/match/library-calls.h"
#include "plugin/match/context-trim.h"

#include "profile/indexed/lookup.h"

void
mp_match_begin (struct mp_matcher *matcher, const char *path,
                const char *recorded_path)
{
  matcher->recorded_path = recorded_path;
  matcher->path = path;
  matcher->from_llvm = mp_profile_totals (matcher->profile)->llvm_runs;
  matcher->name_known = mp_find_units (matcher->profile, path).count;
}

/* Return the site of KIND for the frames in MATCHER's hand, which allocates
   for its selection.  GRASP says how much of its stack they are.  */

static uint32_t
intern_site (struct mp_matcher *matcher, enum mp_site_kind kind,
             enum mp_grasp grasp)
{
  struct mp_summary *summary = matcher->summary;
  bool detached = grasp == MP_INNER_PART;
  uint64_t key = mp_mix (mp_pair (kind, detached), matcher->frames.length);
  for (size_t i = 0; i < matcher->frames.length; i++)
    key = mp_mix (key, matcher->frames.at[i]);
  uint32_t fresh = summary->sites.length;
  uint32_t index = mp_map_intern (&summary->known_sites, key, fresh);
  if (index != fresh)
    return index;

  struct mp_site site
      = { .kind = kind,
          .detached = detached,
          .frames = { summary->frames.length, matcher->frames.length } };
  for (size_t i = 0; i < matcher->frames.length; i++)
    MP_PUSH (summary->frames,
             mp_place_of_frame (matcher, matcher->frames.at[i]));
  if (kind == MP_SITE_CALL)
    mp_note_callsite (matcher);
  else
    {
      mp_note_allocation (matcher);
      mp_trim (matcher, &site);
      for (size_t i = 0; matcher->sink && i < matcher->selection.length; i++)
        mp_map_intern (&matcher->matched, matcher->selection.at[i].context, 0);
    }
  MP_PUSH (summary->sites, site);
  return index;
}

/* Return the site for CALL, which MATCHER's hand has with GRASP, and which
   calls an allocation function for its selection.  */

static uint32_t
match_allocation (struct mp_matcher *matcher,
                  const struct mp_source_call *call, enum mp_grasp grasp)
{
  const struct mp_options *options = matcher->options;
  bool is_new = call->allocator->family == MP_OPERATOR_NEW;
  if (!call->allocator->hinted_name
      && !mp_setting (options, MP_OPT_REPLACE_HINTS))
    {
      if (mp_setting (options, MP_OPT_MATCH_HINTED))
        mp_note_allocation (matcher);
      return mp_give_up (matcher, MP_HINTED_BY_HAND);
    }
  if (is_new && !call->from_new && !mp_setting (options, MP_OPT_DIRECT_NEW))
    return mp_give_up (matcher, MP_DIRECT_NEW);
  if (!is_new && mp_setting (options, MP_OPT_ALLOCATOR) == MP_TCMALLOC)
    return mp_give_up (matcher, MP_NO_HINTED_MALLOC);
  return intern_site (matcher, MP_SITE_ALLOCATION, grasp);
}

bool
mp_wants_calls (const struct mp_source_function *function,
                const struct mp_allocation_function *allocator, bool made_up)
{
  /* A hinted function would come to call itself.  */
  if (allocator && !allocator->hinted_name)
    return false;
  return function ? mp_is_on_contexts (function) : made_up;
}

bool
mp_is_profiled_call (struct mp_matcher *matcher,
                     const struct mp_inline_stack *stack)
{
  return mp_take_stack (matcher, stack) == MP_WHOLE && matcher->frames.length
         && mp_hand_is_on_context (matcher);
}

/* Drop the frames in MATCHER's hand that are outside a function whose
   recursion has become a loop, since the contexts that recurse allocate here
   too.  Return how much is left of a stack that was had with GRASP.  */

static enum mp_grasp
stop_at_loop (struct mp_matcher *matcher, enum mp_grasp grasp)
{
  for (size_t i = 0; grasp && i + 1 < matcher->frames.length; i++)
    if (mp_is_in_loop (matcher, matcher->frames.at[i]))
      {
        matcher->frames.length = i + 1;
        return MP_INNER_PART;
      }
  return grasp;
}

uint32_t
mp_match_call (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  /* A call without a frame matters only on the way to a profiled function.  */
  if (!call->stack->frames.length
      && !(call->target && mp_is_on_contexts (call->target)))
    return MP_NONE;
  enum mp_grasp grasp = mp_take_stack (matcher, call->stack);
  if (!grasp)
    return MP_NONE;
  if (call->allocator)
    grasp = stop_at_loop (matcher, grasp);
  /* LLVM's profile may have other frames between these, so that a copy
     without contexts still stands for the function that it came from.  */
  while (call->allocator && matcher->from_llvm && matcher->frames.length > 1
         && !mp_hand_is_on_context (matcher))
    {
      matcher->frames.length--;
      grasp = MP_INNER_PART;
    }
  if (call->allocator && mp_select_contexts (matcher))
    return match_allocation (matcher, call, grasp);
  if (call->stack->in_library || grasp != MP_WHOLE
      || !mp_hand_is_on_context (matcher)
      || (call->allocator && !matcher->frames.length))
    return MP_NONE;
  return intern_site (matcher, MP_SITE_CALL, grasp);
}

uint32_t
mp_match_scope (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  enum mp_grasp grasp
      = call->allocator
            ? MP_NOTHING
            : stop_at_loop (matcher, mp_take_stack (matcher, call->stack));
  if (!grasp || !mp_select_contexts (matcher))
    return MP_NONE;
  if (mp_setting (matcher->options, MP_OPT_ALLOCATOR) != MP_BUNDLED)
    return mp_give_up (matcher, MP_NO_SCOPES);
  if (!call->wrappable)
    return mp_give_up (matcher, MP_CANNOT_WRAP);
  if (mp_scope_is_unsound (matcher))
    return mp_give_up (matcher, MP_FRAMES_LOST);
  enum mp_site_kind kind;
  return mp_needs_scope (matcher, &kind) ? intern_site (matcher, kind, grasp)
                                         : MP_NONE;
}

char *
mp_match_finish (struct mp_matcher *matcher, FILE *stream)
{
  double percent = 100 * mp_report_strays (matcher);
  if (matcher->sink)
    mp_report_unmatched (matcher);
  mp_print_matches (matcher, stream);
  /* Another program may share some of the profiled one's code.  */
  if (percent <= 0 || !matcher->unit_known)
    return NULL;
  return xasprintf (
      "%s%.1f%% of the cold bytes in '%s' no longer match the calls in '%s'; "
      "profile again%s",
      percent < 0.1 ? "under " : "", percent < 0.1 ? 0.1 : percent,
      matcher->options->values[MP_OPT_USE].text, matcher->path,
      matcher->from_llvm ? ", with GCC if the source is unchanged" : "");
}

void
mp_matcher_release (struct mp_matcher *matcher)
{
  MP_RELEASE (matcher->functions);
  mp_map_release (&matcher->claims);
  MP_RELEASE (matcher->doubled);
  mp_texts_release (&matcher->texts);
  MP_RELEASE (matcher->homes);
  mp_map_release (&matcher->home_of_frame);
  mp_map_release (&matcher->losable);
  MP_RELEASE (matcher->strays);
  MP_RELEASE (matcher->adopted);
  MP_RELEASE (matcher->selection);
  mp_map_release (&matcher->places);
  mp_map_release (&matcher->matched);
  mp_map_release (&matcher->reported);
  mp_map_release (&matcher->cold_leaves);

  MP_RELEASE (matcher->frames);
  MP_RELEASE (matcher->matches);
  for (size_t i = 0; i < matcher->callsite_lines.length; i++)
    free (matcher->callsite_lines.at[i]);
  MP_RELEASE (matcher->callsite_lines);
}

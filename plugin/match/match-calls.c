/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-calls.c -- match the calls of a unit against a profile.  */
#include "plugin/match/match-calls.h"
#include "plugin/match/context-trim.h"
#include "plugin/match/library-calls.h"
#include <assert.h>

/* Return the callsite of KIND for the call of MATCHER's query.  */

static uint32_t
intern_callsite (struct mp_matcher *matcher, enum mp_callsite_kind kind)
{
  struct mp_summary *summary = matcher->builder.summary;
  const struct mp_context_query *query = &matcher->query;
  assert (query->extent
          && (kind == MP_CALLSITE_CALL || query->contexts.length));
  bool new_caller = query->extent == MP_NEW_CALLER;
  bool detached = new_caller || query->extent == MP_INNER_FRAMES;
  uint64_t key
      = mp_mix (mp_pair (kind, detached + new_caller), query->frames.length);
  for (size_t i = 0; i < query->frames.length; i++)
    key = mp_mix (key, query->frames.at[i]);
  uint32_t fresh = summary->callsites.length;
  uint32_t index = mp_map_intern (&summary->known_callsites, key, fresh);
  if (index != fresh)
    return index;

  struct mp_callsite callsite = { .kind = kind,
                                  .detached = detached,
                                  .frames = mp_summarize_frames (
                                      &matcher->builder, &query->frames, 0) };
  if (kind != MP_CALLSITE_CALL)
    mp_trim (&matcher->builder, query, &callsite);
  else if (!new_caller)
    mp_log_call (matcher->log, query);
  if (kind != MP_CALLSITE_CALL && (!new_caller || callsite.type == MP_COLD))
    mp_log_allocation (matcher->log, query, MP_REASON_OK, true);
  MP_PUSH (summary->callsites, callsite);
  return index;
}

/* Leave the contexts of MATCHER's query without a hint, for REASON.  Return
   MP_NONE, for the callsite that they do not get.  */

static uint32_t
give_up (struct mp_matcher *matcher, enum mp_reason reason)
{
  mp_log_allocation (
      matcher->log, &matcher->query, reason,
      reason == MP_HINTED_BY_HAND
          && mp_setting (matcher->builder.map->options, MP_OPT_MATCH_HINTED));
  return MP_NONE;
}

enum mp_reason
mp_why_not_hintable (const struct mp_options *options,
                     const struct mp_source_call *call)
{
  uint64_t allocator = mp_setting (options, MP_OPT_ALLOCATOR);
  if (!call->allocator)
    return allocator != MP_BUNDLED ? MP_NO_REGIONS
           : call->wrappable       ? MP_REASON_OK
                                   : MP_CANNOT_WRAP;
  bool is_new = call->allocator->family == MP_OPERATOR_NEW;
  if (!call->allocator->hinted_name
      && !mp_setting (options, MP_OPT_REPLACE_HINTS))
    return MP_HINTED_BY_HAND;
  if (is_new && !call->from_new && !mp_setting (options, MP_OPT_DIRECT_NEW))
    return MP_DIRECT_NEW;
  return !is_new && allocator == MP_TCMALLOC ? MP_NO_HINTED_MALLOC
                                             : MP_REASON_OK;
}

/* Return the callsite for CALL, which calls an allocation function for the
   contexts of MATCHER's query.  */

static uint32_t
match_allocation (struct mp_matcher *matcher,
                  const struct mp_source_call *call)
{
  enum mp_reason reason
      = mp_why_not_hintable (matcher->builder.map->options, call);
  return reason ? give_up (matcher, reason)
                : intern_callsite (matcher, MP_CALLSITE_ALLOCATION);
}

bool
mp_wants_calls (const struct mp_source_function *function,
                const struct mp_allocation_function *allocator,
                bool artificial)
{
  /* A hinted function would come to call itself.  */
  if (allocator && !allocator->hinted_name)
    return false;
  /* Profiled code may have been inlined into any function.  */
  return function ? !function->library : artificial;
}

uint32_t
mp_match_call (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  struct mp_frame_map *map = matcher->builder.map;
  struct mp_context_query *query = &matcher->query;
  /* A call without a frame matters only on the way to a profiled function.  */
  if (!call->stack->frames.length
      && !(call->target && mp_is_on_contexts (call->target)))
    return MP_NONE;
  if (mp_query_frames (query, map, call->stack) && call->allocator)
    {
      mp_query_stop_at_loop (query, map);
      /* The profile may have other frames between these, so that a copy
         without contexts still stands for the function that it came from.  */
      while (map->hooks->elides_frames && query->frames.length > 1
             && !mp_query_is_on_context (query, map))
        {
          query->frames.length--;
          query->extent = MP_INNER_FRAMES;
        }
      if (mp_query_contexts (query, map))
        return match_allocation (matcher, call);
    }
  if (!call->stack->in_library && query->extent == MP_ALL_FRAMES
      && mp_query_is_on_context (query, map)
      && (!call->allocator || query->frames.length))
    return intern_callsite (matcher, MP_CALLSITE_CALL);
  if (call->allocator && mp_query_inlined_allocation (query, map, call->stack))
    return match_allocation (matcher, call);
  return mp_query_inlined_call (query, map, call->stack)
             ? intern_callsite (matcher, MP_CALLSITE_CALL)
             : MP_NONE;
}

uint32_t
mp_match_region (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  struct mp_frame_map *map = matcher->builder.map;
  struct mp_context_query *query = &matcher->query;
  if (call->allocator)
    return MP_NONE;
  bool known = mp_query_frames (query, map, call->stack);
  if (known)
    mp_query_stop_at_loop (query, map);
  if (!(known && mp_query_contexts (query, map))
      && !mp_query_inlined_allocation (query, map, call->stack))
    return MP_NONE;
  enum mp_reason reason = mp_why_not_hintable (map->options, call);
  if (reason)
    return give_up (matcher, reason);
  if (map->hooks->hides_frames (map, query->frames.at[0]))
    return give_up (matcher, MP_FRAMES_LOST);
  enum mp_callsite_kind kind;
  return mp_needs_region (map, query, &matcher->cold_frames, &kind)
             ? intern_callsite (matcher, kind)
             : MP_NONE;
}

void
mp_matcher_release (struct mp_matcher *matcher)
{
  mp_map_release (&matcher->builder.frames);
  mp_query_release (&matcher->query);
  mp_map_release (&matcher->cold_frames);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-groups.c -- match the calls of a unit against a profile's groups
   rule.  */
#include "plugin/match/match-groups.h"
#include "plugin/summary/decision-tree.h"
#include "profile/indexed/lookup.h"
#include <string.h>

bool
mp_uses_groups (const struct mp_frame_map *map)
{
  return mp_selected_rule (map->options->values,
                           mp_profile_totals (map->profile))
         == MP_GROUPS_RULE;
}

/* Return whether the allocator of MAP is the bundled one.  */

static bool
is_bundled (const struct mp_frame_map *map)
{
  return mp_setting (map->options, MP_OPT_ALLOCATOR) == MP_BUNDLED;
}

bool
mp_has_thread_state (const struct mp_frame_map *map)
{
  return mp_uses_groups (map)
         && (map->rule.marks
             || (map->rule.placed_bytes && is_bundled (map)
                 && mp_profile_totals (map->profile)->has_regions));
}

uint64_t
mp_marks_at (const struct mp_frame_map *map, uint32_t frame)
{
  uint32_t mark
      = frame == MP_NONE ? MP_NONE : mp_find_mark (map->profile, frame);
  return mark == MP_NONE ? 0 : map->rule.marks & UINT64_C (1) << mark;
}

bool
mp_is_placed (const struct mp_frame_map *map, uint32_t index,
              struct mp_context *context)
{
  *context = mp_profile_context (map->profile, index);
  return context->heap != MP_DEFAULT_HEAP
         && mp_available_heaps (map->options) >> context->heap & 1;
}

/* Return a site of KIND with no marks, for MAP's profile.  */

static struct mp_group_site
make_site (const struct mp_frame_map *map, enum mp_site_kind kind)
{
  return (struct mp_group_site){
    .kind = kind,
    .frame = MP_NONE,
    .marks = mp_rule_tag (mp_profile_totals (map->profile)->rule_id)
  };
}

/* Return the innermost frame of STACK that MAP's profile has, or MP_NONE, and
   set *DEPTH to its index.  The profiler charges what an uninstrumented
   function allocates to the call into it, so such functions are passed
   over.  */

static uint32_t
find_innermost (const struct mp_frame_map *map,
                const struct mp_inline_stack *stack, size_t *depth)
{
  for (*depth = 0; *depth < stack->frames.length; ++*depth)
    if (stack->frames.at[*depth].function->profiled != MP_NONE)
      return mp_frame_of (map, &stack->frames.at[*depth]);
  return MP_NONE;
}

/* Add to SITE the marks among the frames of STACK from FIRST on, with the
   help of BUILDER.  */

static void
add_marks (struct mp_summary_builder *builder,
           const struct mp_inline_stack *stack, size_t first,
           struct mp_group_site *site)
{
  struct mp_frame_map *map = builder->map;
  for (size_t i = first; i < stack->frames.length; i++)
    {
      uint32_t frame = mp_frame_of (map, &stack->frames.at[i]);
      uint64_t marks = mp_marks_at (map, frame);
      if (!marks)
        continue;
      site->frame = mp_summarize_frame (builder, frame);
      site->marks |= marks;
      if (strcmp (stack->frames.at[i].function->file, map->path) != 0)
        site->shared_marks |= marks;
    }
}

/* Add to the summary of BUILDER the contexts that allocate at the profile's
   FRAME, which is SUMMARIZED there.  */

static void
keep_contexts (struct mp_summary_builder *builder, uint32_t frame,
               uint32_t summarized)
{
  struct mp_span contexts
      = mp_find_contexts (builder->map->profile, &frame, 1);
  for (uint32_t i = contexts.first; i < contexts.first + contexts.count; i++)
    {
      struct mp_context context;
      bool placed = mp_is_placed (builder->map, i, &context);
      mp_add_site_context (
          builder->summary,
          (struct mp_site_context){ context.id, context.counters[MP_BYTES],
                                    summarized,
                                    placed ? context.heap : MP_DEFAULT_HEAP });
    }
}

/* Log with MATCHER what print-match-info lists for CALL.  */

static void
log_match (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  struct mp_frame_map *map = matcher->builder.map;
  struct mp_context_query *query = &matcher->query;
  if (!mp_query_frames (query, map, call->stack))
    return;
  if (mp_query_contexts (query, map))
    {
      enum mp_reason reason = mp_why_not_hintable (map->options, call);
      if (!reason
          || (reason == MP_HINTED_BY_HAND
              && mp_setting (map->options, MP_OPT_MATCH_HINTED)))
        mp_log_allocation (matcher->log, query, reason, true);
    }
  else if (mp_query_is_on_context (query, map))
    mp_log_call (matcher->log, query);
}

/* Return the flags that the hints of CALL may have in MAP, if it has RULE.  */

static uint32_t
hint_flags (const struct mp_frame_map *map, const struct mp_source_call *call,
            struct mp_frame_rule rule)
{
  if (!call->allocator || !is_bundled (map))
    return 0;
  return (call->alignment && call->alignment <= 8 ? MP_HINT_ALIGN_8 : 0)
         | (rule.filled && mp_setting (map->options, MP_OPT_POOLS)
                ? MP_HINT_FILLED
                : 0);
}

/* Return whether CALL, at the profile's FRAME in MAP, needs a hint even for
   the default heap.  A plain realloc would leave a block in the cold heap, and
   a hint that is written by hand would stay.  */

static bool
needs_default_hint (const struct mp_frame_map *map,
                    const struct mp_source_call *call, uint32_t frame)
{
  return call->allocator && frame != MP_NONE
         && !mp_why_not_hintable (map->options, call)
         && (call->allocator->hinted_name
                 ? mp_reallocates (call->allocator)
                       && map->cold_rule.placed_bytes
                 : mp_find_contexts (map->profile, &frame, 1).count);
}

/* Return the site for what CALL allocates at the profile's FRAME, which is at
   DEPTH of its stack; or MP_NONE if MATCHER has nothing to do for it.  */

static uint32_t
match_allocation (struct mp_matcher *matcher,
                  const struct mp_source_call *call, uint32_t frame,
                  size_t depth)
{
  struct mp_summary_builder *builder = &matcher->builder;
  struct mp_frame_map *map = builder->map;
  struct mp_frame_rule rule = mp_find_rule (map->profile, frame);
  struct mp_group_site site
      = make_site (map, call->allocator ? MP_SITE_ALLOCATION : MP_SITE_REGION);
  site.hint_flags = hint_flags (map, call, rule);
  site.is_new = call->allocator && call->allocator->family == MP_OPERATOR_NEW;
  site.own_marks = !is_bundled (map);
  char *whole
      = rule.root == MP_NONE
            ? xstrdup (MP_DEFAULT_TREE)
            : mp_read_tree (map->profile, rule.root,
                            mp_available_heaps (map->options), &site.bytes);
  bool places = strcmp (whole, MP_DEFAULT_TREE) != 0;
  enum mp_reason reason = mp_why_not_hintable (map->options, call);
  if (places && (reason || matcher->log->enabled))
    {
      matcher->query.frames.length = 0;
      MP_PUSH (matcher->query.frames, frame);
      mp_query_contexts (&matcher->query, map);
      mp_log_allocation (matcher->log, &matcher->query, reason, false);
    }

  uint32_t index = MP_NONE;
  if (!reason
      && (places || (site.hint_flags & MP_HINT_FILLED)
          || needs_default_hint (map, call, frame)))
    {
      /* The marks that were inlined along with the call need no test.  */
      struct mp_group_site outer = { 0 };
      add_marks (builder, call->stack, depth + 1, &outer);
      char *tree = mp_specialize_tree (whole, outer.marks, outer.marks);
      site.frame = mp_summarize_frame (builder, frame);
      site.tree = mp_string_pool_intern (&builder->summary->strings, tree);
      index = mp_intern_site (builder->summary, site);
      free (tree);
      if (mp_setting (map->options, MP_OPT_KEEP_ALL)
          || mp_setting (map->options, MP_OPT_REPORT_SIZES))
        keep_contexts (builder, frame, site.frame);
    }
  free (whole);
  return index;
}

struct mp_group_match
mp_match_group_call (struct mp_matcher *matcher,
                     const struct mp_source_call *call)
{
  struct mp_summary_builder *builder = &matcher->builder;
  struct mp_frame_map *map = builder->map;
  struct mp_group_match match = { MP_NONE, MP_NONE };
  if (mp_setting (map->options, MP_OPT_PRINT_MATCHES))
    log_match (matcher, call);
  size_t depth;
  uint32_t frame = find_innermost (map, call->stack, &depth);
  /* Contexts go on in an allocation function if the program has its own.  */
  bool leads_on = frame != MP_NONE && mp_find_arcs (map->profile, frame).count;
  if (!leads_on)
    *(call->allocator ? &match.call : &match.wrapper)
        = match_allocation (matcher, call, frame, depth);
  if (match.call != MP_NONE || match.wrapper != MP_NONE
      || !(call->calls_back || leads_on))
    return match;

  struct mp_group_site site = make_site (map, MP_SITE_CALL);
  add_marks (builder, call->stack, 0, &site);
  /* A call that GCC has made, as of a split function, has no frame.  */
  site.profiled = !call->stack->frames.length || leads_on;
  bool marked = site.marks & MP_MARK_BITS;
  if (marked && !call->wrappable)
    {
      matcher->log->unset_marks |= site.marks & MP_MARK_BITS;
      /* Clones cannot carry them either, so that all copies agree.  */
      site.shared_marks = site.marks & MP_MARK_BITS;
    }
  if (marked || site.profiled)
    match.call = mp_intern_site (builder->summary, site);
  site.kind = MP_SITE_SET_MARKS;
  if (marked && call->wrappable)
    match.wrapper = mp_intern_site (builder->summary, site);
  return match;
}

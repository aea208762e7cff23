/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-groups.c -- match the calls of a unit against a profile's groups rule.
 */
#include "plugin/match/match-groups.h"
#include "plugin/summary/decision-tree.h"
#include "profile/classify/pools.h"
#include "profile/indexed/lookup.h"
#include <string.h>

bool
mp_uses_groups (const struct mp_frame_map *map)
{
  return mp_rule_is_groups (map->options->values,
                            mp_profile_totals (map->profile));
}

bool
mp_has_thread_state (const struct mp_frame_map *map)
{
  return mp_uses_groups (map)
         && (map->rule.marks
             || (map->rule.placed_bytes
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
  bool cold = mp_context_type (map, index, context) == MP_COLD;
  if (!mp_uses_groups (map))
    return cold;
  return mp_is_busy_pool (context->heap)
             ? mp_setting (map->options, MP_OPT_POOLS)
             : context->heap != MP_DEFAULT_HEAP;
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

uint32_t
mp_save_marks_site (struct mp_matcher *matcher)
{
  return mp_intern_site (matcher->builder.summary,
                         make_site (matcher->builder.map, MP_SITE_SAVE_MARKS));
}

/* Return the innermost frame of STACK that MAP's profile has, or MP_NONE, and
   set *DEPTH to its index.  The profiler charges what an uninstrumented
   function allocates to the call into it, so such functions are passed over.
 */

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

/* Return the tree for FRAME in MAP, which the caller frees, and set *BYTES to
   those that it places.  Return NULL if it uses only the default heap.  */

static char *
read_rule (const struct mp_frame_map *map, uint32_t frame, uint64_t *bytes)
{
  uint32_t root
      = frame == MP_NONE ? MP_NONE : mp_find_rule (map->profile, frame);
  if (root == MP_NONE)
    return NULL;
  char *tree = mp_read_tree (map->profile, root,
                             mp_setting (map->options, MP_OPT_POOLS), bytes);
  if (strcmp (tree, MP_DEFAULT_TREE) != 0)
    return tree;
  free (tree);
  return NULL;
}

/* Return the site for CALL, whose frame FRAME at DEPTH has the tree WHOLE that
   places BYTES; or MP_NONE if MATCHER has nothing to do for it.  */

static uint32_t
match_tree (struct mp_matcher *matcher, const struct mp_source_call *call,
            uint32_t frame, size_t depth, const char *whole, uint64_t bytes)
{
  struct mp_summary_builder *builder = &matcher->builder;
  struct mp_frame_map *map = builder->map;
  enum mp_reason reason = mp_why_not_hintable (map->options, call);
  if (reason || matcher->log->enabled)
    {
      matcher->query.frames.length = 0;
      MP_PUSH (matcher->query.frames, frame);
      mp_query_contexts (&matcher->query, map);
      mp_log_allocation (matcher->log, &matcher->query, reason, false);
    }
  if (reason)
    return MP_NONE;

  /* The marks that were inlined along with the call need no test.  */
  struct mp_group_site outer = { 0 };
  add_marks (builder, call->stack, depth + 1, &outer);
  char *tree = mp_specialize_tree (whole, outer.marks, outer.marks);

  struct mp_group_site site
      = make_site (map, call->allocator ? MP_SITE_ALLOCATION : MP_SITE_REGION);
  site.frame = mp_summarize_frame (builder, frame);
  site.tree = mp_string_pool_intern (&builder->summary->strings, tree);
  site.bytes = bytes;
  site.packed = call->allocator && call->alignment && call->alignment <= 8
                && mp_setting (map->options, MP_OPT_TYPE_ALIGNMENT);
  free (tree);
  return mp_intern_site (builder->summary, site);
}

/* Return a site of BUILDER's summary for an allocation at FRAME that always
   uses the default heap.  */

static uint32_t
default_heap_site (struct mp_summary_builder *builder, uint32_t frame)
{
  struct mp_group_site site = make_site (builder->map, MP_SITE_ALLOCATION);
  site.frame = mp_summarize_frame (builder, frame);
  site.tree
      = mp_string_pool_intern (&builder->summary->strings, MP_DEFAULT_TREE);
  return mp_intern_site (builder->summary, site);
}

struct mp_group_match
mp_match_group_call (struct mp_matcher *matcher,
                     const struct mp_source_call *call)
{
  struct mp_summary_builder *builder = &matcher->builder;
  struct mp_frame_map *map = builder->map;
  struct mp_group_match match = { MP_NONE, MP_NONE };
  size_t depth;
  uint32_t frame = find_innermost (map, call->stack, &depth);
  uint64_t bytes;
  char *tree = read_rule (map, frame, &bytes);
  if (tree)
    {
      *(call->allocator ? &match.call : &match.wrapper)
          = match_tree (matcher, call, frame, depth, tree, bytes);
      free (tree);
      return match;
    }
  /* A plain realloc would leave a block in the cold heap.  */
  if (call->allocator && mp_reallocates (call->allocator) && frame != MP_NONE
      && map->cold_rule.placed_bytes)
    match.call = default_heap_site (builder, frame);
  if (!call->calls_back)
    return match;

  struct mp_group_site site = make_site (map, MP_SITE_CALL);
  add_marks (builder, call->stack, 0, &site);
  /* A call that GCC has made, as of a split function, has no frame.  */
  site.profiled
      = !call->stack->frames.length
        || (frame != MP_NONE && mp_find_arcs (map->profile, frame).count);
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

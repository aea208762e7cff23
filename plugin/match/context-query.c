/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-query.c -- find the frames and the contexts of the call that is
   being matched.  */
#include "plugin/match/context-query.h"
#include "profile/indexed/lookup.h"

/* Return how many inner frames of STACK are in a callee that MAP's profile did
   not see into.  */

static size_t
unprofiled_frames (const struct mp_frame_map *map,
                   const struct mp_inline_stack *stack)
{
  size_t count = 0;
  for (size_t i = 0; i < stack->frames.length; i++)
    if (stack->frames.at[i].function->profiled == MP_NONE
        && mp_frame_of (map, &stack->frames.at[i]) != MP_ELIDED_FRAME)
      count = i + 1;
    /* Further out, the profile may have the function by another name.  */
    else if (map->hooks->renames_functions
             && stack->frames.at[i].function->profiled != MP_NONE)
      break;
  return count;
}

/* Give QUERY the frames in MAP of STACK, and return how much of it they are.
   If ELIDE, leave out those that the profiler may not have seen.  */

static enum mp_match_extent
find_frames (struct mp_context_query *query, struct mp_frame_map *map,
             const struct mp_inline_stack *stack, bool elide)
{
  size_t first = unprofiled_frames (map, stack);
  query->frames.length = 0;
  for (size_t i = first; i < stack->frames.length; i++)
    {
      const struct mp_source_function *function = stack->frames.at[i].function;
      uint32_t frame = mp_frame_of (map, &stack->frames.at[i]);
      if (frame == MP_NONE)
        return query->frames.length
                       && (function->stale || function->profiled == MP_NONE)
                   ? MP_INNER_FRAMES
                   : MP_NO_FRAMES;
      if (frame != MP_ELIDED_FRAME
          && !(elide && map->hooks->may_be_elided (map, frame)))
        MP_PUSH (query->frames, frame);
    }
  return first ? MP_OUTER_FRAMES : MP_ALL_FRAMES;
}

/* Return whether a stack of MAP's profile starts with FRAMES, where those from
   DEPTH on may be aliases.  Unless CONTEXTS is NULL, add those that start
   so.  */

static bool
find_with_aliases (const struct mp_frame_map *map, const mp_indices *frames,
                   size_t depth, mp_contexts_at *contexts)
{
  while (depth < frames->length
         && mp_map_find (&map->next_aliases, frames->at[depth]) == MP_NONE)
    depth++;
  if (depth == frames->length)
    {
      if (!contexts)
        return mp_find_stacks (map->profile, frames->at, depth).count;
      struct mp_span span = mp_find_contexts (map->profile, frames->at, depth);
      for (uint32_t i = span.first; i < span.first + span.count; i++)
        MP_PUSH (*contexts,
                 (struct mp_context_at){
                     i, mp_profile_context (map->profile, i).stack });
      return span.count;
    }

  bool found = false;
  uint32_t *frame = &frames->at[depth];
  uint32_t canonical = *frame;
  for (; *frame != MP_NONE; *frame = mp_map_find (&map->next_aliases, *frame))
    if (mp_find_stacks (map->profile, frames->at, depth + 1).count)
      found |= find_with_aliases (map, frames, depth + 1, contexts);
  *frame = canonical;
  return found;
}

bool
mp_query_is_on_context (const struct mp_context_query *query,
                        const struct mp_frame_map *map)
{
  return !query->frames.length
         || find_with_aliases (map, &query->frames, 0, NULL);
}

bool
mp_query_frames (struct mp_context_query *query, struct mp_frame_map *map,
                 const struct mp_inline_stack *stack)
{
  query->contexts.length = 0;
  query->extent = stack->owner && !mp_is_on_contexts (stack->owner)
                      ? MP_NO_FRAMES
                      : find_frames (query, map, stack, false);
  /* The profiled build may not have inlined what this one has.  */
  if (query->extent && map->hooks->elides_frames
      && !mp_query_is_on_context (query, map))
    query->extent = find_frames (query, map, stack, true);
  return query->extent;
}

void
mp_query_stop_at_loop (struct mp_context_query *query,
                       const struct mp_frame_map *map)
{
  for (size_t i = 0; i + 1 < query->frames.length; i++)
    if (mp_is_in_loop (map, query->frames.at[i]))
      {
        query->frames.length = i + 1;
        query->extent = MP_INNER_FRAMES;
      }
}

/* Add to QUERY those of MAP's library contexts that start with its frames.  */

static void
add_library_contexts (struct mp_context_query *query,
                      const struct mp_frame_map *map)
{
  const mp_contexts_at *all = &map->library_contexts;
  struct mp_span stacks
      = mp_find_stacks (map->profile, query->frames.at, query->frames.length);
  size_t first = 0;
  for (size_t end = all->length; first < end;)
    {
      size_t middle = first + (end - first) / 2;
      if (all->at[middle].stack < stacks.first)
        first = middle + 1;
      else
        end = middle;
    }
  for (; first < all->length
         && all->at[first].stack - stacks.first < stacks.count;
       first++)
    MP_PUSH (query->contexts, all->at[first]);
}

bool
mp_query_contexts (struct mp_context_query *query,
                   const struct mp_frame_map *map)
{
  query->contexts.length = 0;
  if (!query->frames.length)
    return false;
  find_with_aliases (map, &query->frames, 0, &query->contexts);
  if (map->library_contexts.length)
    add_library_contexts (query, map);
  return query->contexts.length;
}

/* Give QUERY the frames in MAP of STACK from FIRST on, up to one that the
   profile lacks.  */

static void
find_inner_frames (struct mp_context_query *query,
                   const struct mp_frame_map *map,
                   const struct mp_inline_stack *stack, size_t first)
{
  query->frames.length = query->contexts.length = 0;
  query->extent = MP_NEW_CALLER;
  for (size_t i = first; i < stack->frames.length; i++)
    {
      uint32_t frame = mp_frame_of (map, &stack->frames.at[i]);
      if (frame == MP_NONE)
        break;
      if (frame != MP_ELIDED_FRAME)
        MP_PUSH (query->frames, frame);
    }
}

bool
mp_query_inlined_allocation (struct mp_context_query *query,
                             const struct mp_frame_map *map,
                             const struct mp_inline_stack *stack)
{
  /* As for MP_OUTER_FRAMES.  */
  size_t first = 0;
  while (first < stack->frames.length
         && !mp_is_on_contexts (stack->frames.at[first].function))
    first++;
  find_inner_frames (query, map, stack, first);
  mp_query_stop_at_loop (query, map);
  query->extent = MP_NEW_CALLER;
  while (query->frames.length && !mp_query_contexts (query, map))
    query->frames.length--;
  return query->frames.length;
}

bool
mp_query_inlined_call (struct mp_context_query *query,
                       const struct mp_frame_map *map,
                       const struct mp_inline_stack *stack)
{
  find_inner_frames (query, map, stack, 0);
  while (!mp_query_is_on_context (query, map))
    query->frames.length--;
  if (stack->in_library || !query->frames.length)
    return false;
  MP_PUSH (query->frames, MP_FRAME_UNINSTRUMENTED);
  return true;
}

void
mp_query_release (struct mp_context_query *query)
{
  MP_RELEASE (query->frames);
  MP_RELEASE (query->contexts);
}

bool
mp_is_profiled_call (struct mp_frame_map *map,
                     const struct mp_inline_stack *stack)
{
  struct mp_context_query query = { 0 };
  bool profiled = mp_query_frames (&query, map, stack)
                  && query.extent == MP_ALL_FRAMES && query.frames.length
                  && mp_query_is_on_context (&query, map);
  mp_query_release (&query);
  return profiled;
}

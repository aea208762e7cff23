/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-trim.c -- reduce the contexts of an allocation to what cloning
   needs.

   A profile sorts its contexts by their frames, so those that agree up
   to any depth are neighbours.  Splitting that range frame by frame, until a
   part has one type, finds the shortest suffix that each cold context has to
   itself.  */
#include "plugin/match/context-trim.h"
#include "plugin/correlate/frame-map.h"
#include "profile/indexed/lookup.h"

struct item
{
  /* The part of the context's stack that is still to be looked at.  */
  uint32_t rest;
  /* The canonical frame at its top, or MP_NONE, while items are sorted.  */
  uint32_t top;
  /* Its index in the query's contexts.  */
  uint32_t selected;
  enum mp_type type;
  uint64_t bytes;
  /* Sums over the items before this one.  */
  uint32_t cold_before;
  uint64_t bytes_before, cold_bytes_before;
};

struct trimmer
{
  struct mp_summary_builder *builder;
  struct mp_frame_map *map;
  const struct mp_context_query *query;
  struct mp_callsite *callsite;

  /* One for each context, and one more for the sums.  */
  struct item *items;
  /* The frames beyond the callsite's that the current range agrees on, and how
     many of them it shares with the last suffix.  */
  mp_indices path;
  uint32_t shared;
  mp_indices scratch;
  bool has_cold_suffix;
};

/* Return how many of TRIMMER's items from LOW up to HIGH are cold.  */

static uint32_t
cold_count (const struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  return trimmer->items[high].cold_before - trimmer->items[low].cold_before;
}

/* Likewise for their bytes, and for those of the others.  */

static uint64_t
cold_bytes (const struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  return trimmer->items[high].cold_bytes_before
         - trimmer->items[low].cold_bytes_before;
}

static uint64_t
all_bytes (const struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  return trimmer->items[high].bytes_before - trimmer->items[low].bytes_before;
}

/* Return whether TRIMMER's items from LOW up to HIGH have enough cold bytes
   for the option THRESHOLD.  */

static bool
mostly_cold (const struct trimmer *trimmer, enum mp_option_name threshold,
             uint32_t low, uint32_t high)
{
  return mp_reaches_threshold (trimmer->map->options, threshold,
                               cold_bytes (trimmer, low, high),
                               all_bytes (trimmer, low, high));
}

/* End TRIMMER's items from LOW up to HIGH in a suffix of KIND at its path.  */

static void
add_suffix (struct trimmer *trimmer, enum mp_suffix_kind kind, uint32_t low,
            uint32_t high)
{
  struct mp_frame_map *map = trimmer->map;
  struct mp_summary *summary = trimmer->builder->summary;
  bool whole = mp_wants_all_contexts (map->options);
  if (!cold_count (trimmer, low, high))
    kind = MP_SUFFIX_NOTCOLD;
  if (kind != MP_SUFFIX_COLD)
    trimmer->callsite->notcold_bytes
        += all_bytes (trimmer, low, high) - cold_bytes (trimmer, low, high);
  if (kind == MP_SUFFIX_NOTCOLD && !whole)
    return;

  struct mp_suffix suffix
      = { kind,
          trimmer->shared,
          mp_summarize_frames (trimmer->builder, &trimmer->path,
                               trimmer->shared),
          { summary->size_records.length, 0 } };
  for (uint32_t i = low; i < high; i++)
    if (whole || trimmer->items[i].type == MP_COLD)
      {
        struct mp_context_at selected
            = trimmer->query->contexts.at[trimmer->items[i].selected];
        struct mp_context context
            = mp_profile_context (map->profile, selected.context);
        struct mp_context_size size_record = { context.id,
                                               context.counters[MP_BYTES],
                                               trimmer->items[i].type,
                                               { 0, 0 } };
        if (whole)
          {
            mp_profile_frames (map->profile, selected.stack,
                               &trimmer->scratch);
            for (size_t j = 0; j < trimmer->scratch.length; j++)
              trimmer->scratch.at[j]
                  = mp_canonical_frame (map, trimmer->scratch.at[j]);
            size_record.frames
                = mp_summarize_frames (trimmer->builder, &trimmer->scratch,
                                       trimmer->query->frames.length);
          }
        MP_PUSH (summary->size_records, size_record);
        suffix.size_records.count++;
      }
  MP_PUSH (summary->suffixes, suffix);
  trimmer->callsite->suffixes.count++;
  trimmer->shared = trimmer->path.length;
  trimmer->has_cold_suffix |= kind == MP_SUFFIX_COLD;
}

/* Step TRIMMER's items from LOW on over their next frame, for as long as that
   is the same and at most up to HIGH.  Set *FRAME to it, or to MP_NONE if the
   first item has ended.  Return where the run stops.  */

static uint32_t
take_run (struct trimmer *trimmer, uint32_t low, uint32_t high,
          uint32_t *frame)
{
  *frame = MP_NONE;
  if (trimmer->items[low].rest == MP_NONE)
    return low + 1;
  for (; low < high && trimmer->items[low].rest != MP_NONE; low++)
    {
      struct mp_stack top
          = mp_profile_stack (trimmer->map->profile, trimmer->items[low].rest);
      top.frame = mp_canonical_frame (trimmer->map, top.frame);
      if (*frame != MP_NONE && top.frame != *frame)
        break;
      *frame = top.frame;
      trimmer->items[low].rest = top.caller;
    }
  return low;
}

/* Set the sums of TRIMMER's items after LOW up to HIGH.  */

static void
add_up (struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  for (struct item *item = trimmer->items + low; item < trimmer->items + high;
       item++)
    {
      bool cold = item->type == MP_COLD;
      item[1].cold_before = item->cold_before + cold;
      item[1].bytes_before = item->bytes_before + item->bytes;
      item[1].cold_bytes_before
          = item->cold_bytes_before + (cold ? item->bytes : 0);
    }
}

/* Order the items LEFT and RIGHT by their rests, an empty one first.  */

static int
compare_items (const void *left, const void *right)
{
  const struct item *a = left;
  const struct item *b = right;
  if (a->top != b->top)
    return MP_COMPARE (a->top + 1, b->top + 1);
  return MP_COMPARE (mp_pair (a->rest + 1, a->selected),
                     mp_pair (b->rest + 1, b->selected));
}

/* Step TRIMMER's items from LOW up to HIGH over the frames of thunks.
   That, an alias or a re-attributed context upsets the profile's order, so
   restore it.  */

static void
skip_thunk_frames (struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  struct mp_frame_map *map = trimmer->map;
  struct item *items = trimmer->items;
  bool sorted = true;
  for (uint32_t i = low; i < high; i++)
    {
      for (size_t depth = 0; items[i].rest != MP_NONE && depth < MP_MAX_DEPTH;
           depth++)
        {
          struct mp_stack top = mp_profile_stack (map->profile, items[i].rest);
          if (!map->hooks->is_thunk_frame (map, top.frame))
            break;
          items[i].rest = top.caller;
        }
      items[i].top
          = items[i].rest == MP_NONE
                ? MP_NONE
                : mp_canonical_frame (
                    map, mp_profile_stack (map->profile, items[i].rest).frame);
      sorted &= i == low || compare_items (&items[i - 1], &items[i]) < 0;
    }
  if (sorted)
    return;
  struct item first = items[low];
  qsort (items + low, high - low, sizeof *items, compare_items);
  items[low].cold_before = first.cold_before;
  items[low].bytes_before = first.bytes_before;
  items[low].cold_bytes_before = first.cold_bytes_before;
  add_up (trimmer, low, high);
}

/* Return whether contexts that the profile shows elsewhere may pass through
   the frames that TRIMMER has come to, so that a cold suffix must not end
   there.  */

static bool
may_be_shared_unseen (const struct trimmer *trimmer)
{
  const mp_indices *frames
      = trimmer->path.length ? &trimmer->path : &trimmer->query->frames;
  return trimmer->map->hooks->may_be_elided (trimmer->map,
                                             frames->at[frames->length - 1]);
}

/* Return whether a context of TRIMMER that ends at its path may have been
   truncated there.  */

static bool
may_be_truncated (const struct trimmer *trimmer)
{
  return trimmer->query->frames.length + trimmer->path.length
         >= trimmer->map->hooks->unmarked_depth;
}

/* Trim TRIMMER's items from LOW up to HIGH, which agree on its path.  */

static void
split (struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  uint32_t cold = cold_count (trimmer, low, high);
  if (!cold || (cold == high - low && !may_be_shared_unseen (trimmer))
      || mostly_cold (trimmer, MP_OPT_CALLSITE_THRESHOLD, low, high))
    {
      add_suffix (trimmer, MP_SUFFIX_COLD, low, high);
      return;
    }

  if (trimmer->map->hooks->elides_frames)
    skip_thunk_frames (trimmer, low, high);
  for (uint32_t end; low < high; low = end)
    {
      uint32_t frame;
      end = take_run (trimmer, low, high, &frame);
      /* A context that was truncated here may have gone on like any of the
         others, which all sort after it.  */
      if (frame == MP_FRAME_TRUNCATED || trimmer->path.length >= MP_MAX_DEPTH
          || (frame == MP_NONE && may_be_truncated (trimmer)))
        end = high;
      if (frame == MP_FRAME_UNINSTRUMENTED)
        add_suffix (trimmer, MP_SUFFIX_UNINSTRUMENTED, low, end);
      else if (frame == MP_NONE || frame == MP_FRAME_TRUNCATED
               || trimmer->path.length >= MP_MAX_DEPTH)
        add_suffix (trimmer, MP_SUFFIX_SHARED, low, end);
      else
        {
          MP_PUSH (trimmer->path, frame);
          split (trimmer, low, end);
          if (trimmer->shared > --trimmer->path.length)
            trimmer->shared = trimmer->path.length;
        }
    }
}

/* Return whether a context was truncated part-way along the frames of
   TRIMMER's query, so that it may have gone on like any context of this
   call.  */

static bool
truncated_within_stack (const struct trimmer *trimmer)
{
  struct mp_frame_map *map = trimmer->map;
  uint32_t *frames = trimmer->query->frames.at;
  bool found = false;
  for (size_t depth = 1; depth < trimmer->query->frames.length && !found;
       depth++)
    {
      uint32_t outer = frames[depth];
      frames[depth] = MP_FRAME_TRUNCATED;
      found = mp_find_contexts (map->profile, frames, depth + 1).count;
      frames[depth] = outer;
    }
  return found;
}

/* Fill in TRIMMER's items from the COUNT selected contexts.  Return whether
   all of them are hot.  */

static bool
load_items (struct trimmer *trimmer, uint32_t count)
{
  struct mp_frame_map *map = trimmer->map;
  bool all_hot = true;
  for (uint32_t i = 0; i < count; i++)
    {
      struct mp_context_at selected = trimmer->query->contexts.at[i];
      struct mp_context context
          = mp_profile_context (map->profile, selected.context);
      struct item item
          = { .rest = selected.stack,
              .selected = i,
              .type = mp_classify (map->options->values, &context),
              .bytes = context.counters[MP_BYTES] };
      for (size_t depth = 0;
           depth < trimmer->query->frames.length && item.rest != MP_NONE;
           depth++)
        item.rest = mp_profile_stack (map->profile, item.rest).caller;
      trimmer->items[i] = item;
      all_hot &= item.type == MP_HOT;
    }
  add_up (trimmer, 0, count);
  return all_hot;
}

/* Return whether the call of TRIMMER, which has COUNT items, is cold whatever
   its callers.  */

static bool
takes_cold_hint (const struct trimmer *trimmer, uint32_t count)
{
  uint32_t cold = cold_count (trimmer, 0, count);
  return cold && !truncated_within_stack (trimmer)
         && ((cold == count && !may_be_shared_unseen (trimmer))
             || mostly_cold (trimmer, MP_OPT_MATCHING_THRESHOLD, 0, count)
             || mostly_cold (trimmer, MP_OPT_CALLSITE_THRESHOLD, 0, count));
}

void
mp_trim (struct mp_summary_builder *builder,
         const struct mp_context_query *query, struct mp_callsite *callsite)
{
  uint32_t count = query->contexts.length;
  struct trimmer trimmer = { .builder = builder,
                             .map = builder->map,
                             .query = query,
                             .callsite = callsite,
                             .items = XCNEWVEC (struct item, count + 1) };
  callsite->type = load_items (&trimmer, count) ? MP_HOT : MP_NOTCOLD;
  callsite->decision = MP_SINGLE;
  callsite->suffixes
      = (struct mp_span){ builder->summary->suffixes.length, 0 };

  uint32_t cold = cold_count (&trimmer, 0, count);
  bool is_cold = takes_cold_hint (&trimmer, count);
  /* None of the contexts comes this way, so none is to be told apart here, or
     counted as missed towards the cloning threshold.  */
  if (query->extent == MP_NEW_CALLER && !is_cold)
    callsite->notcold_bytes = all_bytes (&trimmer, 0, count);
  else if (!cold)
    add_suffix (&trimmer, MP_SUFFIX_NOTCOLD, 0, count);
  else if (truncated_within_stack (&trimmer))
    {
      callsite->decision = MP_INDISTINGUISHABLE;
      add_suffix (&trimmer, MP_SUFFIX_SHARED, 0, count);
    }
  else if (is_cold)
    {
      callsite->decision = cold == count ? MP_SINGLE : MP_DOMINANT;
      callsite->type = MP_COLD;
      add_suffix (&trimmer, MP_SUFFIX_COLD, 0, count);
    }
  else
    {
      split (&trimmer, 0, count);
      callsite->decision
          = trimmer.has_cold_suffix ? MP_MIXED : MP_INDISTINGUISHABLE;
    }
  free (trimmer.items);
  MP_RELEASE (trimmer.path);
  MP_RELEASE (trimmer.scratch);
}

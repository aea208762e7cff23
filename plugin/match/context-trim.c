/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-trim.c -- reduce the contexts of an allocation to what cloning
   needs. A profile sorts its contexts by their frames, so those that agree up
   to any depth are neighbours.  Splitting that range frame by frame, until a
   part has one type, finds the shortest tail that each cold context has to
   itself.  */
#include "plugin/match/context-trim.h"
#include "plugin/correlate/frame-map.h"
#include "profile/indexed/lookup.h"

struct item
{
  /* The part of the context's stack that is still to be looked at.  */
  uint32_t rest;
  /* Its index in the matcher's selection.  */
  uint32_t selected;
  enum mp_type type;
  uint64_t bytes;
  /* Sums over the items before this one.  */
  uint32_t cold_before;
  uint64_t bytes_before, cold_bytes_before;
};

struct trimmer
{
  struct mp_matcher *matcher;
  struct mp_site *site;

  /* One for each context, and one more for the sums.  */
  struct item *items;
  /* The frames beyond the site's that the current range agrees on, and how
     many of them it shares with the last tail.  */
  mp_indices path;
  uint32_t shared;
  mp_indices scratch;
  bool has_pattern;
};

/* Add the profile's FRAMES from FIRST on to the summary of TRIMMER.  */

static struct mp_span
add_frames (struct trimmer *trimmer, const mp_indices *frames, size_t first)
{
  mp_indices *all = &trimmer->matcher->summary->frames;
  struct mp_span span = { all->length, 0 };
  for (size_t i = first; i < frames->length; i++)
    if (!mp_is_ignored_frame (trimmer->matcher, frames->at[i]))
      MP_PUSH (*all, mp_place_of_frame (trimmer->matcher, frames->at[i]));
  span.count = all->length - span.first;
  return span;
}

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
  return mp_reaches_threshold (trimmer->matcher->options, threshold,
                               cold_bytes (trimmer, low, high),
                               all_bytes (trimmer, low, high));
}

/* End TRIMMER's items from LOW up to HIGH in a tail of KIND at its path.  */

static void
add_tail (struct trimmer *trimmer, enum mp_tail_kind kind, uint32_t low,
          uint32_t high)
{
  struct mp_matcher *matcher = trimmer->matcher;
  struct mp_summary *summary = matcher->summary;
  bool whole = mp_wants_all_contexts (matcher->options);
  if (!cold_count (trimmer, low, high))
    kind = MP_TAIL_WARM;
  if (kind != MP_TAIL_PATTERN)
    trimmer->site->warm_bytes
        += all_bytes (trimmer, low, high) - cold_bytes (trimmer, low, high);
  if (kind == MP_TAIL_WARM && !whole)
    return;

  struct mp_tail tail
      = { kind,
          trimmer->shared,
          add_frames (trimmer, &trimmer->path, trimmer->shared),
          { summary->entries.length, 0 } };
  for (uint32_t i = low; i < high; i++)
    if (whole || trimmer->items[i].type == MP_COLD)
      {
        struct mp_selected selected
            = matcher->selection.at[trimmer->items[i].selected];
        struct mp_context context
            = mp_profile_context (matcher->profile, selected.context);
        struct mp_entry entry = { context.id,
                                  context.counters[MP_BYTES],
                                  trimmer->items[i].type,
                                  { 0, 0 } };
        if (whole)
          {
            mp_profile_frames (matcher->profile, selected.stack,
                               &trimmer->scratch);
            entry.frames = add_frames (trimmer, &trimmer->scratch,
                                       matcher->frames.length);
          }
        MP_PUSH (summary->entries, entry);
        tail.entries.count++;
      }
  MP_PUSH (summary->tails, tail);
  trimmer->site->tails.count++;
  trimmer->shared = trimmer->path.length;
  trimmer->has_pattern |= kind == MP_TAIL_PATTERN;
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
      struct mp_stack top = mp_profile_stack (trimmer->matcher->profile,
                                              trimmer->items[low].rest);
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
  return MP_COMPARE (mp_pair (a->rest + 1, a->selected),
                     mp_pair (b->rest + 1, b->selected));
}

/* Step TRIMMER's items from LOW up to HIGH over frames that are ignored.
   That, or an adopted context, upsets the profile's order, so restore it.  */

static void
skip_ignored_frames (struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  struct mp_matcher *matcher = trimmer->matcher;
  struct item *items = trimmer->items;
  bool sorted = true;
  for (uint32_t i = low; i < high; i++)
    {
      for (size_t depth = 0; items[i].rest != MP_NONE && depth < MP_MAX_DEPTH;
           depth++)
        {
          struct mp_stack top
              = mp_profile_stack (matcher->profile, items[i].rest);
          if (!mp_is_ignored_frame (matcher, top.frame))
            break;
          items[i].rest = top.caller;
        }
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
   the frames that TRIMMER has come to, so that a pattern must not end
   there.  */

static bool
may_be_shared_unseen (const struct trimmer *trimmer)
{
  const mp_indices *frames
      = trimmer->path.length ? &trimmer->path : &trimmer->matcher->frames;
  return mp_may_be_lost (trimmer->matcher, frames->at[frames->length - 1]);
}

/* Return whether a context of TRIMMER that ends at its path may have been cut
   there.  LLVM's profiler keeps 30 calls, its own among them, and leaves no
   mark.  */

static bool
may_be_cut_unmarked (const struct trimmer *trimmer)
{
  enum
  {
    FEWEST_KEPT = 24
  };
  return trimmer->matcher->from_llvm
         && trimmer->matcher->frames.length + trimmer->path.length
                >= FEWEST_KEPT;
}

/* Trim TRIMMER's items from LOW up to HIGH, which agree on its path.  */

static void
split (struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  uint32_t cold = cold_count (trimmer, low, high);
  if (!cold || (cold == high - low && !may_be_shared_unseen (trimmer))
      || mostly_cold (trimmer, MP_OPT_CALLSITE_THRESHOLD, low, high))
    {
      add_tail (trimmer, MP_TAIL_PATTERN, low, high);
      return;
    }

  if (trimmer->matcher->from_llvm)
    skip_ignored_frames (trimmer, low, high);
  for (uint32_t end; low < high; low = end)
    {
      uint32_t frame;
      end = take_run (trimmer, low, high, &frame);
      /* A context that was cut here may have gone on like any of the others,
         which all sort after it.  */
      if (frame == MP_FRAME_TRUNCATED || trimmer->path.length >= MP_MAX_DEPTH
          || (frame == MP_NONE && may_be_cut_unmarked (trimmer)))
        end = high;
      if (frame == MP_FRAME_UNINSTRUMENTED)
        add_tail (trimmer, MP_TAIL_FOREIGN, low, end);
      else if (frame == MP_NONE || frame == MP_FRAME_TRUNCATED
               || trimmer->path.length >= MP_MAX_DEPTH)
        add_tail (trimmer, MP_TAIL_SHARED, low, end);
      else
        {
          MP_PUSH (trimmer->path, frame);
          split (trimmer, low, end);
          if (trimmer->shared > --trimmer->path.length)
            trimmer->shared = trimmer->path.length;
        }
    }
}

/* Return whether a context was cut part-way along the frames in MATCHER's
   hand, so that it may have gone on like any context of this call.  */

static bool
cut_within_stack (struct mp_matcher *matcher)
{
  uint32_t *frames = matcher->frames.at;
  bool found = false;
  for (size_t depth = 1; depth < matcher->frames.length && !found; depth++)
    {
      uint32_t outer = frames[depth];
      frames[depth] = MP_FRAME_TRUNCATED;
      found = mp_find_contexts (matcher->profile, frames, depth + 1).count;
      frames[depth] = outer;
    }
  return found;
}

/* Fill in TRIMMER's items from the COUNT selected contexts.  Return whether
   all of them are hot.  */

static bool
load_items (struct trimmer *trimmer, uint32_t count)
{
  struct mp_matcher *matcher = trimmer->matcher;
  bool all_hot = true;
  for (uint32_t i = 0; i < count; i++)
    {
      struct mp_selected selected = matcher->selection.at[i];
      struct mp_context context
          = mp_profile_context (matcher->profile, selected.context);
      struct item item = { .rest = selected.stack,
                           .selected = i,
                           .type = mp_classify (
                               matcher->options->values,
                               mp_profile_totals (matcher->profile), &context),
                           .bytes = context.counters[MP_BYTES] };
      for (size_t depth = 0;
           depth < matcher->frames.length && item.rest != MP_NONE; depth++)
        item.rest = mp_profile_stack (matcher->profile, item.rest).caller;
      trimmer->items[i] = item;
      all_hot &= item.type == MP_HOT;
    }
  add_up (trimmer, 0, count);
  return all_hot;
}

void
mp_trim (struct mp_matcher *matcher, struct mp_site *site)
{
  uint32_t count = matcher->selection.length;
  struct trimmer trimmer = { .matcher = matcher,
                             .site = site,
                             .items = XCNEWVEC (struct item, count + 1) };
  site->type = load_items (&trimmer, count) ? MP_HOT : MP_NOTCOLD;
  site->verdict = MP_SINGLE;
  site->tails = (struct mp_span){ matcher->summary->tails.length, 0 };

  uint32_t cold = cold_count (&trimmer, 0, count);
  if (!cold)
    add_tail (&trimmer, MP_TAIL_WARM, 0, count);
  else if (cut_within_stack (matcher))
    {
      site->verdict = MP_INDISTINGUISHABLE;
      add_tail (&trimmer, MP_TAIL_SHARED, 0, count);
    }
  else if ((cold == count && !may_be_shared_unseen (&trimmer))
           || mostly_cold (&trimmer, MP_OPT_MATCHING_THRESHOLD, 0, count)
           || mostly_cold (&trimmer, MP_OPT_CALLSITE_THRESHOLD, 0, count))
    {
      site->verdict = cold == count ? MP_SINGLE : MP_DOMINANT;
      site->type = MP_COLD;
      add_tail (&trimmer, MP_TAIL_PATTERN, 0, count);
    }
  else
    {
      split (&trimmer, 0, count);
      site->verdict = trimmer.has_pattern ? MP_MIXED : MP_INDISTINGUISHABLE;
    }
  free (trimmer.items);
  MP_RELEASE (trimmer.path);
  MP_RELEASE (trimmer.scratch);
}

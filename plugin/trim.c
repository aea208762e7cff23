/* trim.c -- reduce the contexts of an allocation to what cloning needs.
   A profile sorts its contexts by their frames, so those that agree up to any
   depth are neighbours.  Splitting that range frame by frame, until a part has
   one type, finds the shortest tail that each cold context has to itself.  */
#include "plugin/trim.h"
#include "profile/lookup.h"

struct item
{
  /* The part of the context's stack that is still to be looked at.  */
  uint32_t rest;
  enum mp_type type;
  /* Sums over the items before this one.  */
  uint32_t cold_before;
  uint64_t bytes_before, cold_bytes_before;
};

struct trimmer
{
  struct mp_matcher *matcher;
  struct mp_site *site;
  uint32_t first_context;
  /* One for each context, and one more for the sums.  */
  struct item *items;
  /* The frames beyond the site's that the current range agrees on, and how
     many of them it shares with the last tail.  */
  mp_indices path;
  uint32_t shared;
  mp_indices scratch;
  bool has_pattern;
};

uint32_t
mp_place_of_frame (struct mp_matcher *matcher, uint32_t frame)
{
  uint32_t place = mp_map_find (&matcher->places, frame);
  if (place != MP_NONE)
    return place;
  struct mp_frame record = mp_profile_frame (matcher->profile, frame);
  struct mp_function function
      = mp_profile_function (matcher->profile, record.function);
  uint64_t key = mp_mix (mp_function_key (&function),
                         mp_pair (record.line_offset, record.column));
  place = mp_summary_place (matcher->summary, key, function.name, record.file,
                            record.line, record.column);
  return mp_map_intern (&matcher->places, frame, place);
}

/* Add the profile's FRAMES from FIRST on to the summary of TRIMMER.  */

static struct mp_span
add_frames (struct trimmer *trimmer, const mp_indices *frames, size_t first)
{
  mp_indices *all = &trimmer->matcher->summary->frames;
  struct mp_span span = { all->length, 0 };
  for (size_t i = first; i < frames->length; i++, span.count++)
    MP_PUSH (*all, mp_place_of_frame (trimmer->matcher, frames->at[i]));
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
        struct mp_context context = mp_profile_context (
            matcher->profile, trimmer->first_context + i);
        struct mp_entry entry = { context.id,
                                  context.counters[MP_BYTES],
                                  trimmer->items[i].type,
                                  { 0, 0 } };
        if (whole)
          {
            mp_profile_frames (matcher->profile, context.stack,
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

/* Trim TRIMMER's items from LOW up to HIGH, which agree on its path.  */

static void
split (struct trimmer *trimmer, uint32_t low, uint32_t high)
{
  uint32_t cold = cold_count (trimmer, low, high);
  if (!cold || cold == high - low
      || mostly_cold (trimmer, MP_OPT_CALLSITE_THRESHOLD, low, high))
    {
      add_tail (trimmer, MP_TAIL_PATTERN, low, high);
      return;
    }

  for (uint32_t end; low < high; low = end)
    {
      uint32_t frame;
      end = take_run (trimmer, low, high, &frame);
      /* A context that was cut here may have gone on like any of the others,
         which all sort after it.  */
      if (frame == MP_FRAME_CUT || trimmer->path.length >= MP_MAX_DEPTH)
        end = high;
      if (frame == MP_FRAME_FOREIGN)
        add_tail (trimmer, MP_TAIL_FOREIGN, low, end);
      else if (frame == MP_NONE || frame == MP_FRAME_CUT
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
      frames[depth] = MP_FRAME_CUT;
      found = mp_find_contexts (matcher->profile, frames, depth + 1).count;
      frames[depth] = outer;
    }
  return found;
}

/* Fill in TRIMMER's items from its first COUNT contexts.  Return whether all
   of them are hot.  */

static bool
load_items (struct trimmer *trimmer, uint32_t count)
{
  struct mp_matcher *matcher = trimmer->matcher;
  struct item item = { 0 };
  bool all_hot = true;
  for (uint32_t i = 0; i < count; i++)
    {
      struct mp_context context
          = mp_profile_context (matcher->profile, trimmer->first_context + i);
      item.type = mp_classify (matcher->options->values,
                               mp_profile_totals (matcher->profile), &context);
      item.rest = context.stack;
      for (size_t depth = 0;
           depth < matcher->frames.length && item.rest != MP_NONE; depth++)
        item.rest = mp_profile_stack (matcher->profile, item.rest).caller;
      trimmer->items[i] = item;

      all_hot &= item.type == MP_HOT;
      item.bytes_before += context.counters[MP_BYTES];
      item.cold_before += item.type == MP_COLD;
      item.cold_bytes_before
          += item.type == MP_COLD ? context.counters[MP_BYTES] : 0;
    }
  trimmer->items[count] = item;
  return all_hot;
}

void
mp_trim (struct mp_matcher *matcher, struct mp_site *site,
         struct mp_span contexts)
{
  uint32_t count = contexts.count;
  struct trimmer trimmer = { .matcher = matcher,
                             .site = site,
                             .first_context = contexts.first,
                             .items = XNEWVEC (struct item, count + 1) };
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
  else if (cold == count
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

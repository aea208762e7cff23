/* SPDX-License-Identifier: GPL-3.0-or-later */
/* waiting.c -- the source lines that wait for memory, and what is done for
   each.  */

#include "tools/explain/waiting.h"

#include "profile/support/map.h"
#include "tools/support/terminal.h"

enum
{
  /* A line is listed if it has one in this many of the misses.  */
  NOTABLE_SHARE = 100,
  /* It must also miss once in this many of all accesses, or the program hardly
     waits at all.  */
  ACCESSES_PER_MISS = 10000,
  /* A pattern explains a line if it has one in this many of its misses.  */
  PATTERN_SHARE = 4
};

/* The misses of the loads on one line.  */
struct line
{
  uint32_t frame;
  /* All of them, those that are ordered, and those of these that a stride
     prefetch is for.  */
  double misses, ordered, strided;
  /* The most that one source has read from an array, and its frame.  */
  double from_array;
  uint32_t source;
};

/* Return the frame of LOAD in VIEW that the user would look at: the innermost
   in the program itself.  */

static uint32_t
shown_frame (const struct profile_view *view, const struct mp_load *load)
{
  const uint32_t *frame = load->name.frames;
  while (view->origins[*frame] != IN_PROGRAM
         && frame + 1 < load->name.frames + MP_LOAD_DEPTH
         && frame[1] != MP_NONE)
    frame++;
  return *frame;
}

/* Return whether VIEW has a prefetch of KIND for the loads with NAME.  If
   ANY_CALLER, only the innermost frame of that matters.  */

static bool
has_prefetch (const struct profile_view *view, enum mp_prefetch_kind kind,
              const struct mp_load_name *name, bool any_caller)
{
  for (size_t i = 0; i < view->prefetches.chosen.length; i++)
    {
      const struct mp_prefetch *prefetch = &view->prefetches.chosen.at[i];
      if (prefetch->kind == kind
          && (any_caller ? prefetch->name.frames[0] == name->frames[0]
                         : mp_is_prefetch_for (prefetch, name, MP_LOAD_DEPTH)))
        return true;
    }
  return false;
}

/* Return whether a test bounds the array of some load at FRAME in VIEW.  */

static bool
is_bounded (const struct profile_view *view, uint32_t frame)
{
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_LOADS); i++)
    {
      struct mp_load load = mp_profile_load (view->profile, i);
      if (load.name.frames[0] == frame && load.bounded && load.pattern.step)
        return true;
    }
  return false;
}

/* Return LINE of VIEW with its outcome.  */

static struct waiting_line
judge_line (struct profile_view *view, const struct line *line)
{
  static const char too_costly[]
      = "but a prefetch would cost more than it gains";
  struct waiting_line result
      = { line->frame, 100 * line->misses / view->prefetches.misses, true,
          NULL };
  bool has_source = line->source != MP_NONE
                    && line->from_array * PATTERN_SHARE >= line->misses;
  char *source = has_source ? describe_frame (view, line->source) : NULL;
  if (has_source
      && has_prefetch (view, MP_LOOK_AHEAD,
                       &(struct mp_load_name){ .frames = { line->source } },
                       true))
    result.outcome = xasprintf ("Its pointers come from an array, and get a "
                                "look-ahead prefetch in %s.",
                                source);
  else if (line->strided * PATTERN_SHARE >= line->misses)
    result.outcome = xstrdup (
        "It walks through memory in order, and gets a stride prefetch.");
  else
    {
      result.prefetched = false;
      if (has_source)
        result.outcome
            = xasprintf ("Its pointers come from an array in %s, %s.", source,
                         is_bounded (view, line->source)
                             ? too_costly
                             : "but no test there says where the array ends");
      else if (line->ordered * PATTERN_SHARE >= line->misses)
        result.outcome
            = xasprintf ("It walks through memory in order, %s.", too_costly);
      else
        result.outcome
            = xstrdup ("Its addresses follow no order and come from no long "
                       "array, so no prefetch can know them.");
    }
  free (source);
  return result;
}

static int
compare_lines (const void *left, const void *right)
{
  const struct line *a = left;
  const struct line *b = right;
  int order = MP_COMPARE (b->misses, a->misses);
  return order ? order : MP_COMPARE (a->frame, b->frame);
}

waiting_lines
find_waiting_lines (struct profile_view *view)
{
  MP_VEC (struct line) lines = { 0 };
  struct mp_map known = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_LOADS); i++)
    {
      struct mp_load load = mp_profile_load (view->profile, i);
      if (load.name.frames[0] == MP_NONE || !load.counters[MP_MISSES])
        continue;
      uint32_t shown = shown_frame (view, &load);
      struct mp_frame frame = mp_profile_frame (view->profile, shown);
      uint32_t index = mp_map_intern (
          &known, mp_pair (frame.function, frame.line), lines.length);
      if (index >= lines.length)
        MP_PUSH (lines, (struct line){ .frame = shown, .source = MP_NONE });
      struct line *line = &lines.at[index];
      double ordered = mp_ordered_misses (&load);
      line->misses += (double) load.counters[MP_MISSES];
      line->ordered += ordered;
      line->strided
          += has_prefetch (view, MP_STRIDE, &load.name, false) ? ordered : 0;
      double from_array = (double) load.counters[MP_ARRAY_MISSES];
      if (load.source == line->source)
        line->from_array += from_array;
      else if (from_array > line->from_array)
        {
          line->source = load.source;
          line->from_array = from_array;
        }
    }
  MP_SORT (lines, compare_lines);
  waiting_lines result = { 0 };
  for (size_t i = 0;
       i < lines.length
       && lines.at[i].misses * NOTABLE_SHARE >= view->prefetches.misses
       && lines.at[i].misses * ACCESSES_PER_MISS
              >= view->prefetches.executions;
       i++)
    MP_PUSH (result, judge_line (view, &lines.at[i]));
  MP_RELEASE (lines);
  mp_map_release (&known);
  return result;
}

void
release_waiting_lines (waiting_lines *lines)
{
  for (size_t i = 0; i < lines->length; i++)
    free (lines->at[i].outcome);
  MP_RELEASE (*lines);
}

double
covered_percent (const struct profile_view *view)
{
  double covered = 0;
  for (size_t i = 0; i < view->prefetches.chosen.length; i++)
    covered += view->prefetches.chosen.at[i].covered;
  /* Two prefetches may cover one miss.  */
  return covered < view->prefetches.misses
             ? 100 * covered / view->prefetches.misses
         : covered > 0 ? 100
                       : 0;
}

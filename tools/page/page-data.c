/* SPDX-License-Identifier: GPL-3.0-or-later */
/* page-data.c -- write a profile for the scripts of the page.  Each table is a
   flat list, whose fields data.js names.  Every sentence comes from here, so
   that the page says what the terminal does.  */
#include "tools/page/page-data.h"
#include "profile/support/demangle.h"
#include "profile/support/string-pool.h"
#include "tools/explain/findings.h"
#include "tools/explain/forecast.h"
#include "tools/explain/heaps.h"
#include "tools/explain/reasons.h"
#include "tools/explain/summary.h"
#include "tools/explain/types.h"
#include "tools/explain/waiting.h"
#include "tools/support/json-string.h"
#include "tools/support/key-frames.h"
#include "tools/support/names.h"
#include "tools/support/terminal.h"
#include <inttypes.h>

/* Distinct strings, numbered from 0.  All zeros is the empty set.  */
struct string_set
{
  struct mp_string_pool pool;
  /* The number for each offset in the pool.  */
  struct mp_map numbers;
};

/* Return the number of TEXT in SET, adding it if it is new.  */

static uint32_t
number_string (struct string_set *set, const char *text)
{
  return mp_map_intern (&set->numbers,
                        mp_string_pool_intern (&set->pool, text),
                        set->numbers.count);
}

/* Write TEXT to STREAM as an element of a list, after a comma unless it is the
   FIRST.  */

static void
write_element (FILE *stream, bool first, const char *text)
{
  fputs (first ? "" : ",", stream);
  write_json_string (stream, text);
}

/* Write to STREAM the member KEY with the strings of SET, and release that. */

static void
write_string_set (FILE *stream, const char *key, struct string_set *set)
{
  fprintf (stream, ",\n\"%s\":[", key);
  for (size_t offset = 0; offset < set->pool.bytes.length;
       offset += strlen (mp_string_pool_get (&set->pool, offset)) + 1)
    write_element (stream, !offset, mp_string_pool_get (&set->pool, offset));
  fputc (']', stream);
  mp_string_pool_release (&set->pool);
  mp_map_release (&set->numbers);
}

/* Likewise for the paragraphs in LIST.  */

static void
write_paragraphs (FILE *stream, const char *key, paragraphs *list)
{
  fprintf (stream, ",\n\"%s\":[", key);
  for (size_t i = 0; i < list->length; i++)
    {
      write_element (stream, !i, list->at[i].label);
      write_element (stream, false, list->at[i].text);
    }
  fputc (']', stream);
  release_paragraphs (list);
}

/* Write to STREAM the forecast for VIEW, and the advice of its audit.  */

static void
write_summary (FILE *stream, const struct profile_view *view)
{
  struct forecast forecast = make_forecast (view);
  fputs (",\n\"figures\":[", stream);
  if (view->has_steady_state)
    fprintf (stream,
             "\"Steady live heap\",%" PRIu64 ",\"Peak live heap\",%" PRIu64
             ",\"RAM cold_dir can free%s\",%" PRIu64
             ",\"Live in pools\",%" PRIu64,
             forecast.steady_live_bytes, forecast.peak_live_bytes,
             is_uncertain (&forecast) ? " at most" : "",
             is_uncertain (&forecast) ? forecast.most_freed_bytes
                                      : forecast.freed_bytes,
             view->pooled.live);
  fputc (']', stream);

  paragraphs text = { 0 };
  add_forecast (&text, view, &forecast);
  add_runs (&text, view);
  add_rule (&text, view);
  write_paragraphs (stream, "forecast", &text);

  bool audited = view->all.counters[MP_HINTED_BYTES];
  fprintf (stream, ",\n\"audited\":%s", audited ? "true" : "false");
  if (audited)
    {
      struct audit_results results = { 0 };
      collect_audit_results (view, &results);
      add_audit_advice (&text, view, &results);
      release_audit_results (&results);
    }
  write_paragraphs (stream, "advice", &text);
}

/* Write to STREAM the fields of a context that VIEW lacks.  */

static void
write_missing (FILE *stream, const struct profile_view *view)
{
  static const char *const fields[MP_COUNTERS]
      = { [MP_COUNT] = "allocations",
          [MP_BYTES] = "bytes",
          [MP_ACCESSES] = "accesses",
          [MP_LIFETIME_MS] = "seconds",
          [MP_DENSITY] = "density" };
  fprintf (stream, ",\n\"missing\":{\"live\":%d,\"idle\":%d",
           !view->has_steady_state, !view->has_steady_state);
  fprintf (stream, ",\"peak\":%d,\"leaked\":%d", !view->has_timeline,
           !view->has_timeline);
  for (int i = 0; i < MP_COUNTERS; i++)
    if (fields[i])
      fprintf (stream, ",\"%s\":%d", fields[i], !has_counter (view, i));
  fputc ('}', stream);
}

/* Write to STREAM the forms of the name of each function in PROFILE.  */

static void
write_functions (FILE *stream, struct mp_profile *profile)
{
  fputs (",\n\"functions\":[", stream);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FUNCTIONS); i++)
    {
      const char *symbol = mp_profile_function (profile, i).name;
      char *names[] = { listed_name (symbol), mp_demangle (symbol, true),
                        mp_demangle (symbol, false), xstrdup (symbol) };
      for (size_t j = 0; j < ARRAY_SIZE (names); j++)
        {
          write_element (stream, !i && !j, names[j]);
          free (names[j]);
        }
    }
  fputc (']', stream);
}

/* Write to STREAM the frames, stacks and files of VIEW.  */

static void
write_frames (FILE *stream, const struct profile_view *view)
{
  struct mp_profile *profile = view->profile;
  struct string_set files = { 0 };
  fputs (",\n\"frames\":[", stream);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FRAMES); i++)
    {
      struct mp_frame frame = mp_profile_frame (profile, i);
      fprintf (stream, "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%d",
               i ? "," : "", frame.function,
               number_string (&files, frame.file), frame.line,
               view->origins[i] == IN_STANDARD_LIBRARY);
    }
  fputs ("],\n\"stacks\":[", stream);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_STACKS); i++)
    {
      struct mp_stack stack = mp_profile_stack (profile, i);
      fprintf (stream, "%s%" PRIu32 ",%" PRId32, i ? "," : "", stack.frame,
               (int32_t) stack.caller);
    }
  fputc (']', stream);
  write_string_set (stream, "files", &files);
}

/* Write to STREAM the heaps of VIEW's rows, and fill NUMBERS with the position
   of each pair of a heap and a type.  */

static void
write_heaps (FILE *stream, const struct profile_view *view,
             struct mp_map *numbers)
{
  fputs (",\n\"heaps\":[", stream);
  for (size_t i = 0; i < view->rows.length; i++)
    {
      const struct row *row = &view->rows.at[i];
      uint32_t fresh = numbers->count;
      if (mp_map_intern (numbers, mp_pair (row->heap, row->type), fresh)
          != fresh)
        continue;
      struct heap_description heap = describe_heap (row);
      write_element (stream, !fresh, heap.name.text);
      write_element (stream, false, heap.kind);
      write_element (stream, false, heap.purpose);
    }
  fputc (']', stream);
}

/* Write to STREAM the figures of ROW in VIEW.  The plot gets the lifetime and
   the density in seconds under the threshold rule, and else in runs.  */

static void
write_figures (FILE *stream, const struct profile_view *view,
               const struct row *row)
{
  bool threshold = view->selected == MP_THRESHOLD_RULE;
  struct mp_context context = mp_profile_context (view->profile, row->context);
  const uint64_t *counters = context.counters;
  double live
      = (double) counters[MP_LOGICAL_WEIGHTED_BYTES] / MP_WEIGHTED_BYTES_SCALE;
  fprintf (stream,
           ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64
           ",%.4g,%.4g,%.4g",
           counters[MP_BYTES], row->live, row->idle, counters[MP_COUNT],
           counters[MP_ACCESSES], mean_lifetime (&context),
           threshold
               ? mean_lifetime (&context)
               : live / ((double) counters[MP_BYTES] + !counters[MP_BYTES]),
           threshold ? mean_density (&context)
                     : (double) counters[MP_ACCESSES] / (live > 1 ? live : 1));
  for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
    fprintf (stream, ",%" PRIu64, outcome_bytes (view, row, outcome));
  fprintf (stream, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu32 ",%" PRIu32,
           counters[MP_PEAK_BYTES], counters[MP_LEAKED_BYTES],
           counters[MP_TEMPORARIES], find_site (view, context.stack),
           row->context);
}

/* Write to STREAM the contexts of VIEW, their heaps and their reasons.  */

static void
write_contexts (FILE *stream, struct profile_view *view)
{
  struct mp_map heaps = { 0 };
  struct string_set reasons = { 0 };
  mp_indices keys = { 0 };
  write_heaps (stream, view, &heaps);
  fputs (",\n\"contexts\":[", stream);
  for (size_t i = 0; i < view->rows.length; i++)
    {
      const struct row *row = &view->rows.at[i];
      char *reason = explain_heap (view, row);
      fprintf (stream, "%s%" PRIu32 ",[", i ? "," : "",
               mp_profile_context (view->profile, row->context).stack);
      identify_context (view, row->context, &keys);
      for (size_t key = 0; key < keys.length; key++)
        fprintf (stream, "%s%" PRIu32, key ? "," : "", keys.at[key]);
      fprintf (stream, "],%" PRIu32 ",%" PRIu32,
               mp_map_find (&heaps, mp_pair (row->heap, row->type)),
               number_string (&reasons, reason));
      write_figures (stream, view, row);
      free (reason);
    }
  fputc (']', stream);
  write_string_set (stream, "reasons", &reasons);
  mp_map_release (&heaps);
  MP_RELEASE (keys);
}

/* Write to STREAM the lines of VIEW that wait for memory.  */

static void
write_waiting_lines (FILE *stream, struct profile_view *view)
{
  waiting_lines lines = find_waiting_lines (view);
  fputs (",\n\"waiting\":[", stream);
  for (size_t i = 0; i < lines.length; i++)
    {
      char *place = describe_frame (view, lines.at[i].frame);
      fprintf (stream, "%s%.1f", i ? "," : "", lines.at[i].percent);
      write_element (stream, false, place);
      write_element (stream, false, lines.at[i].outcome);
      free (place);
    }
  fputc (']', stream);
  release_waiting_lines (&lines);
}

/* Write to STREAM the member KEY with the entries of TABLE in PROFILE.  */

static void
write_entries (FILE *stream, const char *key, struct mp_profile *profile,
               enum mp_table table)
{
  fprintf (stream, ",\n\"%s\":[", key);
  for (uint32_t i = 0; i < mp_profile_count (profile, table); i++)
    {
      struct mp_entry entry = mp_profile_entry (profile, table, i);
      fprintf (stream, "%s%" PRIu32 ",%" PRIu32 ",%" PRId64 ",%" PRIu64,
               i ? "," : "", entry.number, entry.key,
               (int64_t) entry.values[0], entry.values[1]);
    }
  fputc (']', stream);
}

void
write_page_data (FILE *stream, struct profile_view *view)
{
  fputs ("{\"title\":", stream);
  write_json_string (stream, lbasename (view->path));
  if (view->selected == MP_THRESHOLD_RULE)
    fprintf (stream, ",\n\"threshold\":{\"lifetime\":%.4g,\"density\":%.4g}",
             decimal_value (&view->rule[MP_RULE_COLD_LIFETIME]),
             decimal_value (&view->rule[MP_RULE_COLD_DENSITY]));
  write_summary (stream, view);
  write_waiting_lines (stream, view);
  write_missing (stream, view);
  write_functions (stream, view->profile);
  write_frames (stream, view);
  write_contexts (stream, view);
  write_entries (stream, "intervals", view->profile, MP_INTERVALS);
  write_entries (stream, "points", view->profile, MP_TIMELINE);
  heap_types types = find_types (view);
  fputs (",\n\"types\":", stream);
  write_types (stream, &types);
  release_types (&types);
  fputc ('}', stream);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* json.c -- print a profile as JSON, which docs/internals/formats.md
   describes.  */
#include "tools/format/json.h"
#include "tools/explain/forecast.h"
#include "tools/explain/waiting.h"
#include "tools/support/json-string.h"
#include <inttypes.h>

#define JSON_VERSION 2

/* Print the members for COUNTERS.  */

static void
print_counters (const uint64_t *counters)
{
  /* These keys are released, so they must not follow the counters' names.  */
  static const char *const names[MP_COUNTERS]
      = { [MP_COUNT] = "blocks",
          [MP_BYTES] = "bytes",
          [MP_ACCESSES] = "accesses",
          [MP_LIFETIME_MS] = "lifetime_ms",
          [MP_DENSITY] = "density",
          [MP_LOGICAL_WEIGHTED_BYTES] = "work_residency",
          [MP_WALL_WEIGHTED_BYTES] = "wall_residency",
          [MP_HINTED_BYTES] = "hinted_bytes",
          [MP_COLD_HINTED_BYTES] = "cold_hinted_bytes",
          [MP_TEMPORARIES] = "temporary_blocks",
          [MP_PEAK_BYTES] = "peak_bytes",
          [MP_LEAKED_BYTES] = "leaked_bytes",
          [MP_PHASE_ACCESSES] = "busy_phase_accesses" };
  for (int i = 0; i < MP_COUNTERS; i++)
    if (names[i])
      printf (", \"%s\": %" PRIu64, names[i], counters[i]);
}

/* Print the start of an object for the frame INDEX of VIEW, and the members
   that say where it is.  */

static void
open_frame (struct profile_view *view, uint32_t index)
{
  struct mp_frame frame = mp_profile_frame (view->profile, index);
  fputs ("\n    {\"function\": ", stdout);
  write_json_string (stdout, function_name (view, frame.function));
  fputs (", \"symbol\": ", stdout);
  write_json_string (stdout,
                     mp_profile_function (view->profile, frame.function).name);
  fputs (", \"file\": ", stdout);
  write_json_string (stdout, frame.file);
  printf (", \"line\": %" PRIu32 ", \"line_offset\": %" PRId32
          ", \"column\": %" PRIu32,
          frame.line, frame.line_offset, frame.column);
}

/* Print the frames of STACK in VIEW, up to END.  */

static void
print_frames (struct profile_view *view, uint32_t stack, uint32_t end)
{
  while (stack != end)
    {
      struct mp_stack top = mp_profile_stack (view->profile, stack);
      open_frame (view, top.frame);
      stack = top.caller;
      printf (", \"inlined\": %s}%s", top.inlined ? "true" : "false",
              stack == end ? "" : ",");
    }
}

/* Print the member for the marked calls of VIEW.  */

static void
print_marked_calls (struct profile_view *view)
{
  fputs (" \"marks\": [", stdout);
  for (uint32_t i = 0; view->selected == MP_GROUPS_RULE
                       && i < mp_profile_count (view->profile, MP_MARKS);
       i++)
    {
      fputs (i ? "," : "", stdout);
      open_frame (view, mp_profile_mark (view->profile, i));
      putchar ('}');
    }
  puts ("],");
}

/* Print the member for the lines of VIEW that wait for memory.  */

static void
print_waiting_lines (struct profile_view *view)
{
  waiting_lines lines = find_waiting_lines (view);
  fputs (" \"waiting\": [", stdout);
  for (size_t i = 0; i < lines.length; i++)
    {
      fputs (i ? "," : "", stdout);
      open_frame (view, lines.at[i].frame);
      printf (", \"percent\": %.2f, \"prefetched\": %s, \"outcome\": ",
              lines.at[i].percent, lines.at[i].prefetched ? "true" : "false");
      write_json_string (stdout, lines.at[i].outcome);
      putchar ('}');
    }
  puts ("],");
  release_waiting_lines (&lines);
}

/* Print the members for the sizes of the heap in TOTALS.  */

static void
print_heap_sizes (const struct mp_totals *totals)
{
  printf (" \"peak_live_bytes\": %" PRIu64 ", \"steady_live_bytes\": %" PRIu64
          ", \"process_bytes\": %" PRIu64 ",\n",
          totals->peak_live_bytes, totals->steady_live_bytes,
          totals->process_bytes);
}

/* Print the member for the forecast of VIEW.  */

static void
print_forecast (const struct profile_view *view)
{
  struct forecast forecast = make_forecast (view);
  printf (" \"forecast\": {\"freed_bytes\": %" PRIu64
          ", \"least_freed_bytes\": %" PRIu64
          ", \"most_freed_bytes\": %" PRIu64 ", \"pooled_bytes\": %" PRIu64
          ", \"pools\": %" PRIu32
          ", \"prefetches\": %zu, \"mostly_unseen\": %s, \"gains\": %s},\n",
          forecast.freed_bytes, forecast.least_freed_bytes,
          forecast.most_freed_bytes, view->pooled.live, forecast.pools,
          view->prefetches.chosen.length,
          forecast.mostly_unseen ? "true" : "false",
          forecast.gains ? "true" : "false");
}

/* Print the members for the heap and the steady state of CONTEXT, which is
   that of ROW.  */

static void
print_placement (const struct row *row, const struct mp_context *context)
{
  static const char *const reasons[MP_HEAP_REASONS]
      = { [MP_WHY_NO_RULE] = "no_rule",
          [MP_WHY_IDLE] = "idle",
          [MP_WHY_MOSTLY_IDLE] = "mostly_idle",
          [MP_WHY_WITH_GROUP] = "with_group",
          [MP_WHY_IN_USE] = "in_use",
          [MP_WHY_USED_BY_CHILDREN] = "used_by_children",
          [MP_WHY_BUSY] = "busy",
          [MP_WHY_SHORT_LIVED] = "short_lived",
          [MP_WHY_UNSEEN] = "unseen",
          [MP_WHY_PARTIAL] = "partial",
          [MP_WHY_NO_ALLOCATIONS] = "no_allocations",
          [MP_WHY_TOO_SMALL] = "too_small",
          [MP_WHY_MIXED_GROUP] = "mixed_group",
          [MP_WHY_CALLS_BACK] = "calls_back",
          [MP_WHY_OVER_BUDGET] = "over_budget",
          [MP_WHY_WENT_IDLE] = "went_idle" };
  printf (", \"heap\": %" PRIu32
          ", \"reason\": \"%s\", \"steady_live_bytes\": %" PRIu64
          ", \"idle_bytes\": %" PRIu64 ", \"steady_accesses\": %" PRIu64
          ", \"mostly_idle_hinted_bytes\": %" PRIu64,
          context->heap, reasons[context->reason], row->live, row->idle,
          context->counters[MP_STEADY_ACCESSES],
          context->counters[MP_MOSTLY_IDLE_HINTED_BYTES]);
}

/* Print the member for the intervals of VIEW's timeline.  */

static void
print_timeline (struct profile_view *view)
{
  uint32_t point = 0;
  uint64_t live = 0;
  fputs (" \"timeline\": [", stdout);
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_INTERVALS); i++)
    {
      struct mp_entry end = mp_profile_entry (view->profile, MP_INTERVALS, i);
      uint64_t accesses = 0;
      for (struct mp_entry entry;
           point < mp_profile_count (view->profile, MP_TIMELINE)
           && (entry = mp_profile_entry (view->profile, MP_TIMELINE, point))
                      .number
                  <= i;
           point++)
        {
          live += entry.values[0];
          accesses += entry.values[1];
        }
      printf ("%s\n  {\"logical_time\": %" PRIu64 ", \"ms\": %" PRIu64
              ", \"live_bytes\": %" PRIu64 ", \"accesses\": %" PRIu64 "}",
              i ? "," : "", end.values[0], end.values[1], live, accesses);
    }
  puts ("],");
}

/* Print SUMS as the member NAME.  */

static void
print_sums (const char *name, const struct sums *sums)
{
  printf (" \"%s\": {\"contexts\": %" PRIu64, name, sums->contexts);
  print_counters (sums->counters);
  fputs ("},\n", stdout);
}

void
print_json (struct profile_view *view)
{
  static const char *const rules[] = { "groups", "budget", "threshold" };
  printf ("{\"version\": %d, \"runs\": %" PRIu64 ", \"run_ms\": %" PRIu64
          ", \"rule\": \"%s\",\n",
          JSON_VERSION, view->totals->runs, view->totals->run_ms,
          rules[view->selected]);
  print_heap_sizes (view->totals);
  if (view->has_steady_state)
    print_forecast (view);
  print_marked_calls (view);
  print_waiting_lines (view);
  print_timeline (view);
  print_sums ("all", &view->all);
  print_sums ("cold", &view->cold);
  print_sums ("mostly_idle", &view->mostly_idle);
  print_sums ("pooled", &view->pooled);
  fputs (" \"contexts\": [", stdout);
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct mp_context context = row_context (view, &view->rows.at[i]);
      /* As a number, the id would lose its low bits in most readers.  */
      printf ("%s\n  {\"id\": \"%" PRIu64 "\", \"type\": \"%s\"", i ? "," : "",
              context.id, mp_type_name (view->rows.at[i].type));
      print_placement (&view->rows.at[i], &context);
      print_counters (context.counters);
      printf (", \"in_callee\": %s, \"stack\": [",
              context.flags & MP_CONTEXT_IN_CALLEE ? "true" : "false");
      print_frames (view, context.stack, stack_end (view, &context));
      fputs ("]}", stdout);
    }
  puts ("]}");
}

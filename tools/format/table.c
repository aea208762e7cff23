/* SPDX-License-Identifier: GPL-3.0-or-later */
/* table.c -- print a profile as a forecast, a summary and a ranked table.  */
#include "tools/format/writers.h"
#include "tools/explain/forecast.h"
#include "tools/explain/heaps.h"
#include "tools/explain/reasons.h"
#include "tools/explain/summary.h"
#include "tools/explain/waiting.h"
#include "tools/explain/groups.h"
#include "tools/support/terminal.h"
#include "tools/support/units.h"
#include <inttypes.h>

enum
{
  /* A narrower terminal gets only some of the columns.  */
  FULL_WIDTH = 80,
  TIMELINE_WIDTH = 110,
  /* A context with less than one in this many of its group's bytes is listed
     only if the other groups leave room, or if it is the largest.  */
  MINOR_SHARE = 5
};

/* The state of a listing.  */
struct table
{
  struct profile_view *view;
  /* Whether it has the columns of the counters, and those of the timeline.  */
  bool wide, timeline;
  /* The number of rows that were printed.  */
  size_t rank;
};

/* Print COUNTER of CONTEXT in a column of WIDTH, or a dash if VIEW lacks
   it.  */

static void
print_counter (const struct profile_view *view,
               const struct mp_context *context, enum mp_counter counter,
               int width)
{
  if (!has_counter (view, counter))
    printf (" %*s", width, "-");
  else if (counter == MP_LIFETIME_MS)
    printf (" %*.3f", width, mean_lifetime (context));
  else
    printf (" %*" PRIu64, width, context->counters[counter]);
}

/* Print the names of the columns of TABLE.  */

static void
print_columns (const struct table *table)
{
  printf ("\n%5s %-7s %12s", "rank", "type", "bytes");
  if (table->wide)
    printf (" %11s %12s %10s", "allocations", "accesses", "lifetime/s");
  printf (" %8s", "live");
  if (table->wide)
    printf (" %8s", "idle");
  if (table->timeline)
    printf (" %8s %8s %10s", "peak", "leaked", "temporary");
  putchar ('\n');
}

/* Print ROW as the next of TABLE, with its stack and the reason for its
   heap.  */

static void
print_row (struct table *table, const struct row *row)
{
  struct profile_view *view = table->view;
  struct mp_context context = row_context (view, row);
  printf ("%5zu %-7s", ++table->rank,
          row->type == MP_AMBIGUOUS ? "mixed" : mp_type_name (row->type));
  print_counter (view, &context, MP_BYTES, 12);
  if (table->wide)
    {
      print_counter (view, &context, MP_COUNT, 11);
      print_counter (view, &context, MP_ACCESSES, 12);
      print_counter (view, &context, MP_LIFETIME_MS, 10);
    }
  printf (" %8s",
          view->has_steady_state ? format_bytes (row->live).text : "-");
  if (table->wide)
    printf (" %8s",
            view->has_steady_state ? format_bytes (row->idle).text : "-");
  if (table->timeline)
    printf (" %8s %8s %10" PRIu64,
            format_bytes (context.counters[MP_PEAK_BYTES]).text,
            format_bytes (context.counters[MP_LEAKED_BYTES]).text,
            context.counters[MP_TEMPORARIES]);
  putchar ('\n');
  if (view->sites)
    {
      print_frame (view, mp_profile_stack (view->profile, context.stack).frame,
                   view->all_frames ? SIZE_MAX : terminal_width ());
      return;
    }
  print_stack (view, row->context);
  char *reason = explain_heap (view, row);
  print_paragraph ("", "=> %s: %s", describe_heap (row).name.text, reason);
  free (reason);
}

/* Print the heading of GROUP in VIEW: its heap, its size, and the marked calls
   that it is under.  */

static void
print_heading (struct profile_view *view, const struct group *group)
{
  const struct row *first = group->rows.at;
  mp_indices marks = { 0 };
  char *under = xstrdup ("");
  find_leaf (view, first->context, &marks);
  for (size_t i = 0; i < marks.length; i++)
    {
      char *frame = describe_frame (view, marks.at[i]);
      under = reconcat (under, under, i ? " and " : ", under ", frame, NULL);
      free (frame);
    }
  putchar ('\n');
  print_paragraph (
      "Group:", "%s, %s %s in %s%s", describe_heap (first).name.text,
      format_bytes (group->key < 0x1p64 ? (uint64_t) group->key : UINT64_MAX)
          .text,
      view->has_steady_state ? "live" : "allocated",
      format_count (group->rows.length, "context").text, under);
  free (under);
  MP_RELEASE (marks);
}

/* Print at most TOP rows of TABLE under their groups.  */

static void
print_groups (struct table *table, uint64_t top)
{
  groups list = group_rows (table->view);
  size_t *shown = XCNEWVEC (size_t, list.length);
  for (int pass = 0; pass < 2; pass++)
    for (size_t i = 0; i < list.length; i++)
      for (; top && shown[i] < list.at[i].rows.length
             && (pass || !shown[i]
                 || list.at[i].rows.at[shown[i]].key * MINOR_SHARE
                        > list.at[i].key);
           top--)
        shown[i]++;
  for (size_t i = 0; i < list.length && shown[i]; i++)
    {
      print_heading (table->view, &list.at[i]);
      for (size_t j = 0; j < shown[i]; j++)
        print_row (table, &list.at[i].rows.at[j]);
    }
  free (shown);
  release_groups (&list);
}

/* Print at most TOP of the lines of VIEW that wait for memory.  */

static void
print_waiting_lines (struct profile_view *view, uint64_t top)
{
  waiting_lines lines = find_waiting_lines (view);
  if (lines.length)
    puts (
        "\nLines that wait for memory, with their share of the cache misses:");
  for (size_t i = 0; i < lines.length && i < top; i++)
    {
      char label[sizeof "100.0%"];
      char *place = describe_frame (view, lines.at[i].frame);
      snprintf (label, sizeof label, "%.1f%%", lines.at[i].percent);
      print_paragraph (label, "%s", place);
      print_paragraph ("", "=> %s", lines.at[i].outcome);
      free (place);
    }
  release_waiting_lines (&lines);
}

void
print_table (struct profile_view *view, uint64_t top, bool grouped,
             bool all_columns)
{
  paragraphs text = { 0 };
  struct forecast forecast = make_forecast (view);
  add_forecast (&text, view, &forecast);
  print_paragraphs (&text);
  putchar ('\n');
  add_runs (&text, view);
  add_sums (&text, view);
  add_rule (&text, view);
  print_paragraphs (&text);
  print_waiting_lines (view, top);
  if (!view->rows.length)
    {
      puts (view->all.contexts ? "\nNo context matches the filter."
                               : "\nThere are no contexts.");
      return;
    }

  struct table table = {
    view, terminal_width () >= (all_columns ? TIMELINE_WIDTH : FULL_WIDTH),
    view->has_timeline && (all_columns || terminal_width () >= TIMELINE_WIDTH),
    0
  };
  print_columns (&table);
  if (grouped)
    print_groups (&table, top);
  else
    for (size_t i = 0; i < view->rows.length && i < top; i++)
      print_row (&table, &view->rows.at[i]);
  if (table.rank < view->rows.length)
    printf ("\n%zu more; --top=0 lists them all.\n",
            view->rows.length - table.rank);
  if (view->selected == MP_GROUPS_RULE)
    print_marks (view);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* json.c -- print a profile as JSON, which docs/formats.md describes.  */
#include "tools/format/json.h"
#include "profile/classify/idle.h"
#include "tools/explain/forecast.h"
#include <inttypes.h>

enum
{
  JSON_VERSION = 1,
  /* The version that adds the groups rule, and is printed only for that.  */
  JSON_GROUPS_VERSION = 2
};

/* Return the length of the UTF-8 character at the start of TEXT, or 0 if it is
   invalid.  */

static size_t
character_length (const unsigned char *text)
{
  size_t length = *text < 0x80   ? 1
                  : *text < 0xc2 ? 0
                  : *text < 0xe0 ? 2
                  : *text < 0xf0 ? 3
                  : *text < 0xf5 ? 4
                                 : 0;
  /* These bounds exclude overlong encodings, surrogates and values beyond
     Unicode.  */
  unsigned char low = *text == 0xe0 ? 0xa0 : *text == 0xf0 ? 0x90 : 0x80;
  unsigned char high = *text == 0xed ? 0x9f : *text == 0xf4 ? 0x8f : 0xbf;
  for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf)
    if (text[i] < low || text[i] > high)
      return 0;
  return length;
}

void
write_json_string (FILE *stream, const char *text)
{
  putc ('"', stream);
  for (const unsigned char *c = (const unsigned char *) text; *c;)
    {
      size_t length = character_length (c);
      if (!length || *c < ' ' || strchr ("\"\\<", *c))
        fprintf (stream, "\\u%04x", length ? *c : 0xfffd);
      else
        fwrite (c, 1, length, stream);
      c += length ? length : 1;
    }
  putc ('"', stream);
}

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
          [MP_COLD_HINTED_BYTES] = "cold_hinted_bytes" };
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

/* Print the frames of STACK in VIEW.  */

static void
print_frames (struct profile_view *view, uint32_t stack)
{
  while (stack != MP_NONE)
    {
      struct mp_stack top = mp_profile_stack (view->profile, stack);
      open_frame (view, top.frame);
      stack = top.caller;
      printf (", \"inlined\": %s}%s", top.inlined ? "true" : "false",
              stack == MP_NONE ? "" : ",");
    }
}

/* Print the member for the marked calls of VIEW.  */

static void
print_marked_calls (struct profile_view *view)
{
  fputs (" \"marks\": [", stdout);
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_MARKS); i++)
    {
      fputs (i ? "," : "", stdout);
      open_frame (view, mp_profile_mark (view->profile, i));
      putchar ('}');
    }
  puts ("],");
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
          ", \"pooled_bytes\": %" PRIu64 ", \"pools\": %" PRIu32
          ", \"mostly_unseen\": %s, \"gains\": %s},\n",
          forecast.freed_bytes, view->pooled.live, forecast.pools,
          forecast.mostly_unseen ? "true" : "false",
          forecast.gains ? "true" : "false");
}

/* Print the members that the groups rule adds to CONTEXT, in a profile with
   TOTALS.  */

static void
print_placement (const struct mp_totals *totals,
                 const struct mp_context *context)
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
          [MP_WHY_CALLS_BACK] = "calls_back" };
  printf (", \"heap\": %" PRIu32
          ", \"reason\": \"%s\", \"steady_live_bytes\": %" PRIu64
          ", \"idle_bytes\": %" PRIu64 ", \"steady_accesses\": %" PRIu64
          ", \"mostly_idle_hinted_bytes\": %" PRIu64,
          context->heap, reasons[context->reason],
          mp_steady_bytes (totals, context), mp_idle_bytes (totals, context),
          context->counters[MP_STEADY_ACCESSES],
          context->counters[MP_MOSTLY_IDLE_HINTED_BYTES]);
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
  bool groups = mp_rule_is_groups (view->rule, view->totals);
  printf ("{\"version\": %d, \"runs\": %" PRIu64 ", \"run_ms\": %" PRIu64
          ", \"rule\": \"%s\",\n",
          groups ? JSON_GROUPS_VERSION : JSON_VERSION, view->totals->runs,
          view->totals->run_ms,
          groups                                            ? "groups"
          : mp_rule_is_threshold (view->rule, view->totals) ? "threshold"
                                                            : "budget");
  if (groups)
    {
      print_heap_sizes (view->totals);
      if (view->has_steady_state)
        print_forecast (view);
      print_marked_calls (view);
    }
  print_sums ("all", &view->all);
  print_sums ("cold", &view->cold);
  if (groups)
    {
      print_sums ("mostly_idle", &view->mostly_idle);
      print_sums ("pooled", &view->pooled);
    }
  fputs (" \"contexts\": [", stdout);
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct mp_context context
          = mp_profile_context (view->profile, view->rows.at[i].context);
      /* As a number, the id would lose its low bits in most readers.  */
      printf ("%s\n  {\"id\": \"%" PRIu64 "\", \"type\": \"%s\"", i ? "," : "",
              context.id, mp_type_name (view->rows.at[i].type));
      if (groups)
        print_placement (view->totals, &context);
      print_counters (context.counters);
      printf (", \"in_callee\": %s, \"stack\": [",
              context.flags & MP_CONTEXT_IN_CALLEE ? "true" : "false");
      print_frames (view, context.stack);
      fputs ("]}", stdout);
    }
  puts ("]}");
}

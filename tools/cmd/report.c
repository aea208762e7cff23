/* SPDX-License-Identifier: GPL-3.0-or-later */
/* report.c -- memprof report: write a profile as one web page.  The page gets
   the profile's tables as flat lists, and the scripts of tools/page/ draw
   them.  */
#include "profile/classify/budget.h"
#include "profile/support/string-pool.h"
#include "tools/cmd/command.h"
#include "tools/format/json.h"
#include "tools/format/summary.h"
#include "tools/page/page.h"
#include "tools/support/diagnostics.h"
#include "tools/support/hint-outcome.h"
#include "tools/support/output-file.h"
#include <assert.h>
#include <inttypes.h>

enum
{
  OUTPUT = MP_RULE_OPTIONS
};

static const struct mp_option options[] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/classify/options.def"
#undef MP_OPTION
  [OUTPUT] = { "output", MP_TEXT, "FILE", NULL, 0,
               "write the page to FILE; also -o FILE" },
};

/* Write to STREAM a comma and the member KEY with TEXT, and free that.  */

static void
write_member (FILE *stream, const char *key, char *text)
{
  fprintf (stream, ",\n\"%s\":", key);
  write_json_string (stream, text);
  free (text);
}

/* Write to STREAM the functions, frames and files of VIEW.  */

static void
write_frames (FILE *stream, struct profile_view *view)
{
  struct mp_profile *profile = view->profile;
  struct mp_string_pool files = { 0 };
  struct mp_map indices = { 0 };
  fputs (",\n\"functions\":[", stream);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FUNCTIONS); i++)
    {
      fputs (i ? "," : "", stream);
      write_json_string (stream, function_name (view, i));
    }
  fputs ("],\n\"frames\":[", stream);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FRAMES); i++)
    {
      struct mp_frame frame = mp_profile_frame (profile, i);
      fprintf (stream, "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%d",
               i ? "," : "", frame.function,
               mp_map_intern (&indices,
                              mp_string_pool_intern (&files, frame.file),
                              indices.count),
               frame.line, is_in_standard_library (view, i));
    }
  fputs ("],\n\"files\":[", stream);
  for (size_t offset = 0; offset < files.bytes.length;
       offset += strlen (mp_string_pool_get (&files, offset)) + 1)
    {
      fputs (offset ? "," : "", stream);
      write_json_string (stream, mp_string_pool_get (&files, offset));
    }
  fputs ("],\n\"stacks\":[", stream);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_STACKS); i++)
    {
      struct mp_stack stack = mp_profile_stack (profile, i);
      fprintf (stream, "%s%" PRIu32 ",%" PRId32, i ? "," : "", stack.frame,
               (int32_t) stack.caller);
    }
  fputc (']', stream);
  mp_string_pool_release (&files);
  mp_map_release (&indices);
}

/* Return VALUE as a number.  */

static double
decimal (const struct mp_value *value)
{
  return (double) value->number / (double) value->denominator;
}

/* Write to STREAM the contexts of VIEW, each with the lifetime and the density
   that its rule uses, and the bounds of the cold region in those two
   measures.  */

static void
write_contexts (FILE *stream, const struct profile_view *view)
{
  bool threshold = mp_rule_is_threshold (view->rule, view->totals);
  double densest_cold = 0;
  fputs (",\n\"contexts\":[", stream);
  for (size_t i = 0; i < view->rows.length; i++)
    {
      const struct row *row = &view->rows.at[i];
      struct mp_context context
          = mp_profile_context (view->profile, row->context);
      const uint64_t *counters = context.counters;
      double density
          = threshold ? mean_density (&context) : mp_budget_density (&context);
      /* A cold group may have a few contexts outside the cold region.  */
      bool in_region = row->type == MP_COLD
                       && (!mp_rule_is_groups (view->rule, view->totals)
                           || context.reason == MP_WHY_IDLE);
      if (in_region && density > densest_cold)
        densest_cold = density;
      fprintf (
          stream,
          "%s%" PRIu32 ",%d,%" PRIu64 ",%" PRIu64 ",%" PRIu64
          ",%.4g,%.4g,%.4g",
          i ? "," : "", context.stack, row->type, counters[MP_BYTES],
          counters[MP_COUNT], counters[MP_ACCESSES], mean_lifetime (&context),
          threshold ? mean_lifetime (&context) : mp_share_of_run (&context),
          density);
      for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
        fprintf (stream, ",%" PRIu64, outcome_bytes (&context, row, outcome));
    }
  fprintf (stream,
           "],\n\"threshold\":%s,\"coldLifetime\":%.4g,\"coldDensity\":%.4g",
           threshold ? "true" : "false",
           threshold ? decimal (&view->rule[MP_RULE_COLD_LIFETIME])
                     : MP_MIN_SHARE_OF_RUN,
           threshold ? decimal (&view->rule[MP_RULE_COLD_DENSITY])
                     : densest_cold);
}

/* Write to STREAM all that the page shows of VIEW, as JSON.  */

static void
write_data (FILE *stream, struct profile_view *view)
{
  fprintf (stream,
           "{\"runs\":%" PRIu64 ",\"runMs\":%" PRIu64 ",\"audited\":%s",
           view->totals->runs, view->totals->run_ms,
           view->all.counters[MP_HINTED_BYTES] ? "true" : "false");
  write_member (stream, "title", xstrdup (lbasename (view->path)));
  write_member (stream, "rule", describe_rule (view));
  write_member (stream, "whyNoCold",
                view->cold.contexts ? xstrdup ("") : explain_no_cold (view));
  write_frames (stream, view);
  write_contexts (stream, view);
  fputc ('}', stream);
}

/* Write to STREAM the page from *REST up to MARK, and step *REST over
   that.  */

static void
copy_up_to (FILE *stream, const char **rest, const char *mark)
{
  const char *found = strstr (*rest, mark);
  assert (found);
  fwrite (*rest, 1, found - *rest, stream);
  *rest = found + strlen (mark);
}

/* Write VIEW as a page to PATH, and return the exit status.  */

static int
write_page (struct profile_view *view, const char *path)
{
  char *page;
  size_t size;
  FILE *stream = open_memstream (&page, &size);
  const char *rest = (const char *) page_html;
  if (!stream)
    xmalloc_failed (BUFSIZ);
  copy_up_to (stream, &rest, "/*@STYLE@*/");
  fputs ((const char *) page_css, stream);
  copy_up_to (stream, &rest, "/*@DATA@*/");
  write_data (stream, view);
  copy_up_to (stream, &rest, "/*@SCRIPT@*/");
  fputs ((const char *) page_js, stream);
  fputs (rest, stream);
  if (ferror (stream) | fclose (stream))
    xmalloc_failed (size);
  int status = write_file (path, page, size);
  free (page);
  return status;
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  enum mp_format format;
  if (!values[OUTPUT].given)
    return usage_error ("no output given; add -o FILE.html");
  if (count != 1)
    return usage_error ("name one profile; 'memprof merge' combines several");
  if (holds_profile (values[OUTPUT].text, &format))
    return usage_error (
        "%s: the output is a profile, which would be lost; give -o "
        "another name",
        values[OUTPUT].text);
  struct profile_view view;
  int status = open_view (&view, paths[0], values);
  if (!status)
    status = write_page (&view, values[OUTPUT].text);
  close_view (&view);
  return status;
}

const struct command report_command
    = { "report",
        " -o FILE.html PROFILE",
        "Write a profile as a self-contained web page",
        "memprof report -o app.html app.memprof",
        options,
        ARRAY_SIZE (options),
        run };

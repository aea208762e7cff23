/* SPDX-License-Identifier: GPL-3.0-or-later */
/* report.c -- memprof report: write a profile as one web page.  */
#include "tools/cmd/command.h"
#include "tools/page/page-data.h"
#include "tools/page/page.h"
#include "tools/support/diagnostics.h"
#include "tools/support/output-file.h"
#include <assert.h>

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
  write_page_data (stream, view);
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

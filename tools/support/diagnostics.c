/* SPDX-License-Identifier: GPL-3.0-or-later */
/* messages.c -- tell the user what went wrong.  */
#include "profile/support/demangle.h"
#include "tools/support/command.h"

const struct command *running;

/* Print FORMAT with ARGUMENTS as a line on standard error.  */

static __attribute__ ((format (printf, 1, 0))) void
complain (const char *format, va_list arguments)
{
  char *text = mp_vformat (format, arguments);
  fprintf (stderr, "memprof: %s\n", mp_printable (text));
  free (text);
}

int
fail (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  complain (format, arguments);
  va_end (arguments);
  return EXIT_FAILURE;
}

void
note (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  complain (format, arguments);
  va_end (arguments);
}

int
misuse (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  complain (format, arguments);
  va_end (arguments);
  fprintf (stderr, "Try 'memprof %s%s--help'.\n", running ? running->name : "",
           running ? " " : "");
  return EXIT_USAGE;
}

int
reject_profile (const char *path, const struct mp_error *error)
{
  return fail ("%s: %s; %s", path, error->message, mp_error_fix_it (error));
}

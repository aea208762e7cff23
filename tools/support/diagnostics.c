/* SPDX-License-Identifier: GPL-3.0-or-later */
/* diagnostics.c -- print errors and notes on standard error.  */
#include "tools/support/diagnostics.h"
#include "profile/support/bytes.h"
#include "profile/support/demangle.h"
#include <stdio.h>

/* The subcommand that is running, or NULL.  */
static const char *command_name;

void
set_command_name (const char *name)
{
  command_name = name;
}

/* Print FORMAT with ARGUMENTS as a line on standard error.  */

static __attribute__ ((format (printf, 1, 0))) void
print_message (const char *format, va_list arguments)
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
  print_message (format, arguments);
  va_end (arguments);
  return EXIT_FAILURE;
}

void
note (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  print_message (format, arguments);
  va_end (arguments);
}

int
usage_error (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  print_message (format, arguments);
  va_end (arguments);
  fprintf (stderr, "Try 'memprof %s%s--help'.\n",
           command_name ? command_name : "", command_name ? " " : "");
  return EXIT_USAGE;
}

int
profile_error (const char *path, const struct mp_error *error)
{
  return fail ("%s: %s; %s", path, error->message, mp_error_fix_it (error));
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* flags.c -- memprof flags: print the compiler flags that a build needs.  */
#include "tools/build/flags.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include "profile/support/vec.h"

enum
{
  CC = FLAG_OPTIONS
};

static const struct mp_option options[] = {
  FLAG_OPTION_ROWS,
  [CC]
  = { "cc", MP_TEXT, "GCC", DEFAULT_CC, 0, "the compiler to print flags for" },
};

/* Run the command with VALUES and the COUNT OPERANDS.  The flags name a bad
   profile too, so that the compiler stops instead of building without
   hints.  */

static int
run (const struct mp_value *values, char **operands, size_t count)
{
  if (count)
    return usage_error ("unexpected '%s'; a profile is given as --use=FILE",
                        operands[0]);
  char *problem;
  char *plugin = find_plugin (values[CC].text, &problem);
  bool valid = false;
  char *flags = plugin ? make_flags (values, plugin, &valid) : NULL;
  if (flags)
    puts (flags);
  else if (problem)
    fail ("%s", problem);
  else
    fail ("%s: no plugin, since it does not run or is not GCC; name a GCC "
          "with --cc",
          values[CC].text);
  free (flags);
  free (plugin);
  free (problem);
  return valid ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command flags_command
    = { "flags",
        "",
        "Print the compiler flags for compiling and linking",
        "g++ -O2 $(memprof flags --use=app.memprof) app.cc -o app",
        options,
        ARRAY_SIZE (options),
        run };

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* diagnostics.h -- print errors and notes on standard error.  */
#ifndef MEMPROF_TOOLS_SUPPORT_DIAGNOSTICS_H
#define MEMPROF_TOOLS_SUPPORT_DIAGNOSTICS_H

#include "profile/support/error.h"

/* The exit status for an invalid command line.  */
enum
{
  EXIT_USAGE = 2
};

/* Make usage errors refer to the help of the subcommand NAME.  */
extern void set_command_name (const char *name);

/* Print an error message, formatted as by printf, and return EXIT_FAILURE.  */
extern int fail (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Print a message that is not an error.  */
extern void note (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Print an error about the command line, and return EXIT_USAGE.  */
extern int usage_error (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Report ERROR in the profile at PATH, and return EXIT_FAILURE.  */
extern int profile_error (const char *path, const struct mp_error *error);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* command.h -- what the subcommands of memprof share.  */
#ifndef MEMPROF_TOOLS_SUPPORT_COMMAND_H
#define MEMPROF_TOOLS_SUPPORT_COMMAND_H

#include "profile/classify/classify.h"
#include "profile/format/input.h"

enum
{
  EXIT_USAGE = 2
};

struct command
{
  const char *name, *operands, *purpose, *example;
  const struct mp_option *options;
  size_t option_count;
  /* Run with the options' VALUES and the COUNT OPERANDS; return the exit
     status.  */
  int (*run) (const struct mp_value *values, char **operands, size_t count);
};

extern const struct command flags_command, merge_command, show_command,
    audit_command, report_command, diff_command;

/* The one that was named, or NULL.  */
extern const struct command *running;

/* Print FORMAT and what follows on standard error, and return
   EXIT_FAILURE.  */
extern int fail (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Likewise for what the user should know, though nothing failed.  */
extern void note (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Likewise for wrong usage of the running command, and return EXIT_USAGE.  */
extern int misuse (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Say that the profile at PATH has ERROR, and return EXIT_FAILURE.  */
extern int reject_profile (const char *path, const struct mp_error *error);

/* Return whether the file at PATH is a profile, and set *FORMAT.  */
extern bool holds_profile (const char *path, enum mp_format *format);

/* Make the SIZE bytes at DATA the file at PATH, whole or not at all.  Return
   the exit status.  */
extern int write_file (const char *path, const void *data, size_t size);

#endif

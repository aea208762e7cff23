/* SPDX-License-Identifier: GPL-3.0-or-later */
/* command.h -- the interface between main and the subcommands.  */
#ifndef MEMPROF_TOOLS_CMD_COMMAND_H
#define MEMPROF_TOOLS_CMD_COMMAND_H

#include "profile/support/option.h"

/* A subcommand of memprof.  */
struct command
{
  /* The name that the user types, as in "memprof show".  */
  const char *name;
  /* What the usage line shows after the options.  */
  const char *operands;
  /* A one-line description and an example, for --help.  */
  const char *purpose, *example;
  /* The table of options, and its length.  */
  const struct mp_option *options;
  size_t option_count;
  /* Run the command with the VALUES of its options and the COUNT OPERANDS.
     Return the exit status.  */
  int (*run) (const struct mp_value *values, char **operands, size_t count);
};

/* Each is defined in the file of its name in this directory.  */
extern const struct command flags_command, merge_command, show_command,
    audit_command, report_command, diff_command, fields_command, build_command,
    try_command, run_command;

/* "memprof build" warns with this, and "memprof try" looks for it.  */
#define NOTHING_COMPILED "the command compiled nothing with our flags"

#endif

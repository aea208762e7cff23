/* SPDX-License-Identifier: GPL-3.0-or-later */
/* flags.h -- the compiler flags that a build needs.  */

#ifndef MEMPROF_TOOLS_BUILD_FLAGS_H
#define MEMPROF_TOOLS_BUILD_FLAGS_H

#include "profile/support/option.h"

/* The first options of the commands that make flags.  */
enum
{
  GENERATE,
  USE,
  ALLOCATOR,
  STATIC_ALLOCATOR,
  FLAG_OPTIONS
};

/* clang-format off */
#define FLAG_OPTION_ROWS \
  { "generate", MP_OPTIONAL_TEXT, "PATTERN", NULL, 0, \
    "instrument for profiling; PATTERN names the raw profile" }, \
  { "use", MP_TEXT, "FILE", NULL, 0, "build with hints from the profile FILE" }, \
  { "allocator", MP_CHOICE, "bundled|tcmalloc|custom", "bundled", 0, \
    "the allocator that gets the hints; only the bundled one is linked for you" }, \
  { "static-allocator", MP_SWITCH, NULL, NULL, 0, \
    "link the allocator into the program, with no run path" }
/* clang-format on */

/* The caller frees what each of these returns.  */

/* Return the directory of the run-time libraries.  */
extern char *library_directory (void);

/* Return the line that the command COMPILER prints for OPTION, or NULL if it
   fails.  No shell sees the command.  */
extern char *query_compiler (const char *compiler, const char *option);

/* Return the plugin for COMPILER, or NULL.  If it is a GCC that has none, set
 *PROBLEM to a message, and otherwise to NULL.  */
extern char *find_plugin (const char *compiler, char **problem);

/* Return the flags that VALUES ask for, with PLUGIN.  Set *VALID to whether
   they will work, after saying why not.  */
extern char *make_flags (const struct mp_value *values, const char *plugin,
                         bool *valid);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* directories.h -- make the directories that commands work in.  */

#ifndef MEMPROF_TOOLS_BUILD_DIRECTORIES_H
#define MEMPROF_TOOLS_BUILD_DIRECTORIES_H

#include <stdbool.h>

/* Make the directory PATH and those above it.  Return whether it is there, or
   say why not.  */
extern bool make_directories (const char *path);

/* Return the directory NAME in the user's cache, which the caller frees, or
   NULL after saying why there is none.  */
extern char *cache_directory (const char *name);

#endif

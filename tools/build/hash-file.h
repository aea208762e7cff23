/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hash-file.h -- hash the contents of a file.  */

#ifndef MEMPROF_TOOLS_BUILD_HASH_FILE_H
#define MEMPROF_TOOLS_BUILD_HASH_FILE_H

#include <stdint.h>

/* Return a hash of the file at PATH, or of as much as can be read.  */
extern uint64_t hash_file (const char *path);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* output-file.h -- write the output of a command without losing data.  */
#ifndef MEMPROF_TOOLS_SUPPORT_OUTPUT_FILE_H
#define MEMPROF_TOOLS_SUPPORT_OUTPUT_FILE_H

#include "profile/format/input.h"

/* Return whether the file at PATH is a profile.  If so, set *FORMAT.  Commands
   use this to avoid overwriting one.  */
extern bool holds_profile (const char *path, enum mp_format *format);

/* Replace the file at PATH atomically with the SIZE bytes at DATA.  Return the
   exit status.  */
extern int write_file (const char *path, const void *data, size_t size);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* atomic-file.h -- replace a file atomically, by writing a temporary file and
   renaming it.  */
#ifndef MEMPROF_PROFILE_SUPPORT_ATOMIC_FILE_H
#define MEMPROF_PROFILE_SUPPORT_ATOMIC_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* A file that is being written.  */
struct mp_atomic_file
{
  /* The caller writes the new contents here.  */
  FILE *stream;
  /* The final name and the temporary one.  TEMPORARY is NULL for a device or a
     pipe, which is written in place.  */
  char *path, *temporary;
};

/* Open OUTPUT for the new contents of PATH.  On failure set errno and return
   false.  */
extern bool mp_atomic_file_open (struct mp_atomic_file *output,
                                 const char *path);

/* Close OUTPUT and put it in place.  On failure leave the old file, set errno
   and return false.  */
extern bool mp_atomic_file_commit (struct mp_atomic_file *output);

#endif

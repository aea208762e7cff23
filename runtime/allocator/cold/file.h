/* SPDX-License-Identifier: MIT */
/* file.h -- create the unlinked files of cold_dir.  The callers take turns. */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_FILE_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

/* glibc has these from 2.35 on.  */
#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#define MADV_POPULATE_WRITE 23
#endif

#pragma GCC visibility push(hidden)

/* No descriptor of a file stays open.  It lasts until its last mapping in any
   process is gone.  */
struct mp_cold_file
{
  /* A shared mapping of its first page, which mremap can duplicate at any
     length.  */
  char *handle;
  /* A private mapping of all of it, which is kept for fork.  A child does
     not inherit it.  */
  char *spare;
};

/* Put the files in DIRECTORY.  Return whether that works, or say why not.  */
extern bool mp_use_cold_dir (const char *directory);

/* Make FILE, with SIZE bytes reserved on the disk, beside TOTAL bytes of other
   files.  Return whether that worked, or say why not.  */
extern bool mp_create_cold_file (struct mp_cold_file *file, size_t size,
                                 size_t total);

/* Map SIZE bytes of FILE as shared: over START, or anywhere if that is NULL.
   Return them, or NULL.  */
extern char *mp_map_cold_file (const struct mp_cold_file *file, char *start,
                               size_t size);

/* Note that cold data stays in RAM because of PROBLEM and, unless it is 0, the
   errno value ERROR.  Only the first is printed.  */
extern void mp_note_file_failure (const char *problem, int error);

/* Return the text of that first failure, or NULL.  */
extern const char *mp_file_failure (void);

#pragma GCC visibility pop

#endif

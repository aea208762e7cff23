/* SPDX-License-Identifier: MIT */
/* dump-file.h -- name the raw profile, and write it.  */
#ifndef MEMPROF_RUNTIME_PROFILER_DUMP_DUMP_FILE_H
#define MEMPROF_RUNTIME_PROFILER_DUMP_DUMP_FILE_H

#include "runtime/profiler/state/containers.h"
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Save the current directory, against which a relative name is resolved.  */
extern void mp_save_start_directory (void);

/* Give a forked child a file of its own.  */
extern void mp_rename_for_child (void);

/* Write the COUNT PIECES as this process's profile.  Return whether that
   succeeded; the first failure prints a message.  */
extern bool mp_write_profile (const struct mp_array *pieces, size_t count);

#pragma GCC visibility pop

#endif

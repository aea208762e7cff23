/* SPDX-License-Identifier: MIT */
/* control.h -- configure jemalloc's arenas.  The short forms of mallctl return
   whether they succeeded.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_JEMALLOC_CONTROL_H
#define MEMPROF_RUNTIME_ALLOCATOR_JEMALLOC_CONTROL_H

#include <jemalloc/jemalloc.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Read the SIZE bytes of NAME into VALUE.  */
extern bool mp_read_control (const char *name, void *value, size_t size);

/* Read the SIZE bytes of ARENA's setting NAME into OLD_VALUE, and set it to
   NEW_VALUE.  Either may be NULL, and both are for a command.  */
extern bool mp_control_arena (unsigned arena, const char *name,
                              void *old_value, void *new_value, size_t size);

/* An extent hook that allows every merge.  */
extern bool mp_merge_extents (extent_hooks_t *hooks, void *first,
                              size_t first_size, void *second,
                              size_t second_size, bool committed,
                              unsigned arena);

#pragma GCC visibility pop

#endif

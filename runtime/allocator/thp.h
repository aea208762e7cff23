/* SPDX-License-Identifier: MIT */
/* thp.h -- put the notcold heap on transparent huge pages.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_THP_H
#define MEMPROF_RUNTIME_ALLOCATOR_THP_H

#include <jemalloc/jemalloc.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Apply the option huge_pages to the arenas that this thread allocates
   from.  */
extern void mp_install_thp_hooks (void);

/* Install the extent HOOKS in ARENA.  Return whether that succeeded.  */
extern bool mp_set_hooks (unsigned arena, extent_hooks_t *hooks);

#pragma GCC visibility pop

#endif

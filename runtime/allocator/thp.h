/* SPDX-License-Identifier: MIT */
/* thp.h -- put the notcold heap on transparent huge pages.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_THP_H
#define MEMPROF_RUNTIME_ALLOCATOR_THP_H

#include <jemalloc/jemalloc.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Apply the huge_pages setting to the arenas that this thread allocates
   from.  */
extern void mp_install_thp_hooks (void);

/* Give ARENA the extent HOOKS.  Return whether it took them.  */
extern bool mp_set_hooks (unsigned arena, extent_hooks_t *hooks);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* thp.h -- put the default heap on transparent huge pages.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_JEMALLOC_THP_H
#define MEMPROF_RUNTIME_ALLOCATOR_JEMALLOC_THP_H

#include "runtime/allocator/options.h"
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* By default, jemalloc serves this size and up from an arena of its own.  */
#define MP_OVERSIZE_BYTES ((size_t) 8 << 20)

/* Return the option huge_pages, or what the user has told jemalloc instead. */
extern enum mp_huge_pages mp_huge_page_policy (void);

/* Apply the option huge_pages to this thread's arena, or to the one for
   oversize allocations.  Freeing to that arena then preserves errno.  */
extern void mp_install_thp_hooks (void);
extern void mp_install_oversize_thp_hooks (void);

#pragma GCC visibility pop

#endif

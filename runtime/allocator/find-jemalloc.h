/* SPDX-License-Identifier: MIT */
/* find-jemalloc.h -- find jemalloc's own malloc and free.  jemalloc-shared.c
 * and jemalloc-static.c each implement this.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_FIND_JEMALLOC_H
#define MEMPROF_RUNTIME_ALLOCATOR_FIND_JEMALLOC_H

#pragma GCC visibility push(hidden)

/* Put into mp_dispatch jemalloc's malloc and free, which have fast paths that
   mallocx lacks.  */
extern void mp_find_jemalloc (void);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* functions.h -- jemalloc's own definitions of the functions that we replace.
   functions-shared.c and functions-static.c each implement this.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_JEMALLOC_FUNCTIONS_H
#define MEMPROF_RUNTIME_ALLOCATOR_JEMALLOC_FUNCTIONS_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

struct mp_jemalloc
{
  /* These have fast paths that the others lack.  They are NULL until
     mp_find_jemalloc has found them.  */
  void *(*malloc) (size_t size);
  void (*free) (void *ptr);
  /* These can be called at any time.  */
  void *(*mallocx) (size_t size, int flags);
  void *(*rallocx) (void *ptr, size_t size, int flags);
  void (*dallocx) (void *ptr, int flags);
  /* This can be called after any of those.  */
  size_t (*sallocx) (const void *ptr, int flags);
};

extern struct mp_jemalloc mp_jemalloc;

/* Complete mp_jemalloc.  This may allocate.  */
extern void mp_find_jemalloc (void);

/* Return jemalloc's handle for dlsym, or NULL.  A static link lacks this.  */
extern void *mp_open_jemalloc (void);

#pragma GCC visibility pop

#endif

/* SPDX-License-Identifier: MIT */
/* real-malloc.h -- the allocator beneath the profiler.  That is glibc's,
   unless the program links jemalloc.  Then mallctl still reports on the
   program's memory, and free still takes what came from the program's own
   arenas.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_REAL_MALLOC_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_REAL_MALLOC_H

#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include <malloc.h>

extern MP_EXPORT int mallctl (const char *name, void *old_value,
                              size_t *old_size, void *new_value,
                              size_t new_size) __attribute__ ((weak));

/* That allocator's function NAME.  */
#define MP_REAL_MALLOC(name)                                                  \
  (MP_UNLIKELY (mallctl) ? MP_NEXT (name) : MP_LIBC (name))

#endif

/* SPDX-License-Identifier: MIT */
/* libc-malloc.h -- glibc's allocator, by the names that we do not replace.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_LIBC_MALLOC_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_LIBC_MALLOC_H

#include <stddef.h>

extern void *__libc_malloc (size_t size);
extern void *__libc_calloc (size_t count, size_t size);
extern void *__libc_realloc (void *ptr, size_t size);
extern void *__libc_memalign (size_t alignment, size_t size);
extern void __libc_free (void *ptr);

#endif

/* SPDX-License-Identifier: MIT */
/* functions-static.c -- find jemalloc's functions in a static link.  */
#include "runtime/allocator/jemalloc/functions.h"

extern void *__real_malloc (size_t size);
extern void __real_free (void *ptr);
extern void *__real_mallocx (size_t size, int flags);
extern void *__real_rallocx (void *ptr, size_t size, int flags);
extern void __real_dallocx (void *ptr, int flags);
extern size_t __real_sallocx (const void *ptr, int flags);

struct mp_jemalloc mp_jemalloc
    = { __real_malloc,  __real_free,    __real_mallocx,
        __real_rallocx, __real_dallocx, __real_sallocx };

void
mp_find_jemalloc (void)
{
}

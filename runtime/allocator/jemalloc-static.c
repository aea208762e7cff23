/* SPDX-License-Identifier: MIT */
/* jemalloc-static.c -- find jemalloc's functions in a static link.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/find-jemalloc.h"

extern void *__real_malloc (size_t size);
extern void __real_free (void *ptr);

void
mp_find_jemalloc (void)
{
  mp_dispatch.malloc = __real_malloc;
  mp_dispatch.free = __real_free;
}

/* SPDX-License-Identifier: MIT */
/* hinted-malloc.c -- the C functions of <memprof.h>, for hints that are
   written by hand.  They go to the malloc that the dynamic linker finds.  */
#include "runtime/common/forward.h"
#include "runtime/common/public-api.h"
#include "runtime/common/thread-hint.h"
#include <stdlib.h>

void *
memprof_malloc (size_t size, uint8_t hint)
{
  return __memprof_forward_malloc (size, hint, malloc);
}

void *
memprof_calloc (size_t count, size_t size, uint8_t hint)
{
  return __memprof_forward_calloc (count, size, hint, calloc);
}

void *
memprof_realloc (void *ptr, size_t size, uint8_t hint)
{
  mp_thread_hint.must_move = true;
  void *moved = __memprof_forward_realloc (ptr, size, hint, realloc);
  mp_thread_hint.must_move = false;
  return moved;
}

void *
memprof_aligned_alloc (size_t alignment, size_t size, uint8_t hint)
{
  return __memprof_forward_aligned_alloc (alignment, size, hint,
                                          aligned_alloc);
}

int
memprof_posix_memalign (void **ptr, size_t alignment, size_t size,
                        uint8_t hint)
{
  return __memprof_forward_posix_memalign (ptr, alignment, size, hint,
                                           posix_memalign);
}

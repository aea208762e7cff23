/* SPDX-License-Identifier: MIT */
/* malloc-api.c -- all the C library's allocation functions but malloc, in
   terms of mp_allocate and mp_reallocate.  */
#include "runtime/common/malloc-api.h"
#include "runtime/common/support/interpose.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Return whether ALIGNMENT is a power of two.  */

static inline bool
is_power_of_two (size_t alignment)
{
  return alignment && !(alignment & (alignment - 1));
}

/* Do as glibc's memalign with ALIGNMENT and SIZE, for a request with HINT.  */

static void *
hinted_memalign (size_t alignment, size_t size, unsigned hint)
{
  if (alignment > SIZE_MAX / 2 + 1)
    {
      errno = EINVAL;
      return NULL;
    }
  size_t rounded = 1;
  while (rounded < alignment)
    rounded *= 2;
  return mp_allocate (size, rounded, hint, false);
}

/* Do as posix_memalign with PTR, ALIGNMENT and SIZE, for a request with
   HINT.  */

static int
hinted_posix_memalign (void **ptr, size_t alignment, size_t size,
                       unsigned hint)
{
  if (!is_power_of_two (alignment) || alignment < sizeof (void *))
    return EINVAL;
  void *allocated = mp_allocate (size, alignment, hint, false);
  if (!allocated)
    return ENOMEM;
  *ptr = allocated;
  return 0;
}

MP_DEFINE (void *, calloc, size_t count, size_t size)
{
  return mp_allocate (mp_saturating_product (count, size), 1,
                      mp_request_hint (count * size, 1), true);
}

MP_DEFINE (void *, realloc, void *ptr, size_t size)
{
  return mp_reallocate (ptr, size, mp_request_hint (size, 1));
}

/* This calls whichever realloc the program has, as glibc's does.  Some other
   allocators rely on that.  */

MP_DEFINE (void *, reallocarray, void *ptr, size_t count, size_t size)
{
  void *(*volatile reallocate) (void *, size_t) = realloc;
  return reallocate (ptr, mp_saturating_product (count, size));
}

MP_DEFINE (void *, memalign, size_t alignment, size_t size)
{
  return hinted_memalign (alignment, size, mp_request_hint (size, alignment));
}

MP_DEFINE (void *, aligned_alloc, size_t alignment, size_t size)
{
  return hinted_memalign (alignment, size, mp_request_hint (size, alignment));
}

MP_DEFINE (int, posix_memalign, void **ptr, size_t alignment, size_t size)
{
  return hinted_posix_memalign (ptr, alignment, size,
                                mp_request_hint (size, alignment));
}

MP_DEFINE (void *, valloc, size_t size)
{
  return hinted_memalign (getpagesize (), size, mp_request_hint (size, 1));
}

MP_DEFINE (void *, pvalloc, size_t size)
{
  size_t page = getpagesize ();
  return hinted_memalign (
      page, mp_saturating_product (size / page + (size % page != 0), page),
      mp_request_hint (size, 1));
}

/* These two are C23's.  They call whichever free the program has.  The size is
   not used, since a wrong one is harmless with glibc.  */
MP_DEFINE (void, free_sized, void *ptr, size_t size)
{
  (void) size;
  void (*volatile release) (void *) = free;
  release (ptr);
}

MP_DEFINE (void, free_aligned_sized, void *ptr, size_t alignment, size_t size)
{
  (void) alignment;
  MP_WRAPPER_NAME (free_sized) (ptr, size);
}

MP_ALIAS (__libc_calloc, calloc);
MP_ALIAS (__libc_realloc, realloc);
MP_ALIAS (__libc_memalign, memalign);
MP_ALIAS (__libc_valloc, valloc);
MP_ALIAS (__libc_pvalloc, pvalloc);

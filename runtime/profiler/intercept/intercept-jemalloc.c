/* SPDX-License-Identifier: MIT */
/* intercept-jemalloc.c -- jemalloc's own interface, which a program may mix
   with malloc and free.  A request whose flags choose an arena or a cache goes
   to jemalloc as it is, and is not profiled, since it could get no hint.  */
#include "runtime/common/malloc-api.h"
#include "runtime/common/mallocx-flags.h"
#include "runtime/common/support/interpose.h"
#include "runtime/profiler/heap/allocations.h"
#include "runtime/profiler/heap/real-malloc.h"
#include <string.h>

/* Return whether a request with FLAGS goes to jemalloc as it is.  */

static bool
is_for_jemalloc (int flags)
{
  return mallctl && mp_flags_choose_source (flags);
}

MP_DEFINE (void *, mallocx, size_t size, int flags)
{
  if (is_for_jemalloc (flags))
    return MP_NEXT (mallocx) (size, flags);
  size_t alignment = mp_flags_alignment (flags);
  bool clear = flags & MP_MALLOCX_ZERO;
  void *ptr = mp_allocate (size, alignment, mp_request_hint (size, 1), clear);
  if (ptr && clear && alignment > MP_MALLOC_ALIGNMENT)
    MP_NEXT (memset) (ptr, 0, size);
  return ptr;
}

MP_DEFINE (void *, rallocx, void *ptr, size_t size, int flags)
{
  if (mallctl && !mp_is_tracked (ptr))
    return MP_NEXT (rallocx) (ptr, size, flags);
  if (!flags)
    return mp_reallocate (ptr, size + !size, mp_request_hint (size, 1));
  void *moved = mallocx (size, flags);
  if (moved)
    {
      size_t old_size = mp_usable_size (ptr);
      MP_NEXT (memcpy) (moved, ptr, size < old_size ? size : old_size);
      mp_release (ptr);
    }
  return moved;
}

/* A profiled allocation has exactly the size that was asked for, and keeps
   it.  */

MP_DEFINE (size_t, xallocx, void *ptr, size_t size, size_t extra, int flags)
{
  return mallctl && !mp_is_tracked (ptr)
             ? MP_NEXT (xallocx) (ptr, size, extra, flags)
             : mp_usable_size (ptr);
}

MP_DEFINE (size_t, sallocx, const void *ptr, int flags)
{
  return mallctl && !mp_is_tracked ((void *) ptr)
             ? MP_NEXT (sallocx) (ptr, flags)
             : mp_usable_size ((void *) ptr);
}

MP_DEFINE (size_t, nallocx, size_t size, int flags)
{
  return is_for_jemalloc (flags) ? MP_NEXT (nallocx) (size, flags)
         : size > PTRDIFF_MAX    ? 0
                                 : size + !size;
}

MP_DEFINE (void, dallocx, void *ptr, int flags)
{
  if (mallctl && !mp_is_tracked (ptr))
    MP_NEXT (dallocx) (ptr, flags);
  else
    mp_release (ptr);
}

MP_DEFINE (void, sdallocx, void *ptr, size_t size, int flags)
{
  (void) size;
  dallocx (ptr, flags);
}

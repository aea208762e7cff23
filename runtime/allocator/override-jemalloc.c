/* SPDX-License-Identifier: MIT */
/* override-jemalloc.c -- jemalloc's own interface, for programs that use it.
   A request gets its thread-local hint unless its flags choose an arena or a
   cache.  Whatever the flags, an allocation is freed to its own heap.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/mallocx-flags.h"
#include "runtime/common/support/interpose.h"

extern MP_EXPORT void MP_REAL_NAME (sdallocx) (void *ptr, size_t size,
                                               int flags);

MP_DEFINE (void *, mallocx, size_t size, int flags)
{
  enum mp_heap heap = mp_heap_for_hint (mp_request_hint (size, 1));
  return heap == MP_DEFAULT_HEAP || mp_flags_choose_source (flags)
             ? mp_jemalloc.mallocx (size, flags)
             : mp_allocate_in (heap, size, flags);
}

MP_DEFINE (void *, rallocx, void *ptr, size_t size, int flags)
{
  enum mp_heap heap = mp_heap_of (ptr);
  if (heap == MP_DEFAULT_HEAP)
    return mp_jemalloc.rallocx (ptr, size, flags);
  return mp_flags_choose_source (flags)
             ? mp_move (ptr, mp_jemalloc.mallocx (size, flags), size)
             : mp_reallocate_in (heap, ptr, size, flags);
}

MP_DEFINE (void, dallocx, void *ptr, int flags)
{
  if (mp_heap_of (ptr) == MP_DEFAULT_HEAP)
    mp_jemalloc.dallocx (ptr, flags);
  else
    mp_release (ptr);
}

MP_DEFINE (void, sdallocx, void *ptr, size_t size, int flags)
{
  if (mp_heap_of (ptr) != MP_DEFAULT_HEAP)
    mp_release (ptr);
  /* jemalloc trusts SIZE, which our malloc may have raised.  */
  else if (size != mp_aligned_size (size))
    mp_jemalloc.dallocx (ptr, flags);
  else
    MP_REAL (sdallocx) (ptr, size, flags);
}

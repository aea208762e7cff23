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
#include <string.h>

extern MP_EXPORT void MP_REAL_NAME (sdallocx) (void *ptr, size_t size,
                                               int flags);
extern MP_EXPORT size_t MP_REAL_NAME (xallocx) (void *ptr, size_t size,
                                                size_t extra, int flags);
extern MP_EXPORT int MP_REAL_NAME (mallctl) (const char *name, void *old_value,
                                             size_t *old_size, void *new_value,
                                             size_t new_size);
extern MP_EXPORT size_t nallocx (size_t size, int flags);

/* Return the size to ask for with SIZE and FLAGS.  A caller may use as much
   as nallocx promises, and the chunks have other size classes.  */

static size_t
promised_size (size_t size, int flags)
{
  return size && size <= MP_MAX_POOLED_BYTES ? nallocx (size, flags) : size;
}

MP_DEFINE (void *, mallocx, size_t size, int flags)
{
  enum mp_heap heap = mp_heap_for_hint (mp_request_hint (size, 1));
  return heap == MP_DEFAULT_HEAP || mp_flags_choose_source (flags)
             ? mp_jemalloc.mallocx (size, flags)
             : mp_allocate_in (heap, promised_size (size, flags), flags);
}

MP_DEFINE (void *, rallocx, void *ptr, size_t size, int flags)
{
  enum mp_heap heap = mp_heap_of (ptr);
  if (heap == MP_DEFAULT_HEAP)
    return mp_jemalloc.rallocx (ptr, size, flags);
  return mp_flags_choose_source (flags)
             ? mp_move (ptr, mp_jemalloc.mallocx (size, flags), size)
             : mp_reallocate_in (heap, ptr, promised_size (size, flags),
                                 flags);
}

MP_DEFINE (size_t, xallocx, void *ptr, size_t size, size_t extra, int flags)
{
  return mp_chunk_of (ptr) ? mp_usable_size (ptr)
                           : MP_REAL (xallocx) (ptr, size, extra, flags);
}

MP_DEFINE (size_t, sallocx, const void *ptr, int flags)
{
  (void) flags;
  return mp_usable_size (ptr);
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

/* jemalloc cannot look up a pooled block, so that counts as in the thread's
   arena.  */

MP_DEFINE (int, mallctl, const char *name, void *old_value, size_t *old_size,
           void *new_value, size_t new_size)
{
  if (new_value && new_size == sizeof (void *)
      && !strcmp (name, "arenas.lookup") && mp_chunk_of (*(void **) new_value))
    return MP_REAL (mallctl) ("thread.arena", old_value, old_size, NULL, 0);
  return MP_REAL (mallctl) (name, old_value, old_size, new_value, new_size);
}

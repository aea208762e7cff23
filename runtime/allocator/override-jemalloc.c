/* SPDX-License-Identifier: MIT */
/* override-jemalloc.c -- jemalloc's own interface, for programs that use it.
   A request gets its thread-local hint unless its flags choose an arena or a
   cache.  Whatever the flags, an allocation is freed to its own heap.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/foreign.h"
#include "runtime/common/mallocx-flags.h"
#include "runtime/common/support/interpose.h"
#include <string.h>

/* Return SIZE bytes with FLAGS, for a request with HINT.  */
static void *
allocate (size_t size, int flags, unsigned hint)
{
  size_t alignment = mp_flags_alignment (flags);
  const struct mp_jemalloc *jemalloc = mp_jemalloc ();
  if (jemalloc
      && (mp_flags_choose_source (flags)
          || mp_serving_heap (size, alignment, hint) == MP_DEFAULT_HEAP))
    return jemalloc->mallocx (size, flags);
  /* A caller may use as much as nallocx promises, and we have other size
     classes.  */
  size_t promised = jemalloc && size ? jemalloc->nallocx (size, flags) : size;
  return mp_allocate (promised > size ? promised : size, alignment, hint,
                      flags & MP_MALLOCX_ZERO);
}

MP_DEFINE (void *, mallocx, size_t size, int flags)
{
  return allocate (size, flags, mp_request_hint (size, 1));
}

MP_DEFINE (void *, rallocx, void *ptr, size_t size, int flags)
{
  if (!mp_span_at (ptr))
    return mp_jemalloc ()->rallocx (ptr, size, flags);
  void *target = allocate (size, flags, mp_hint_for_heap (mp_heap_of (ptr)));
  return mp_move (ptr, target, target ? mp_usable_size (target) : 0);
}

MP_DEFINE (size_t, xallocx, void *ptr, size_t size, size_t extra, int flags)
{
  return mp_span_at (ptr) ? mp_usable_size (ptr)
                          : mp_jemalloc ()->xallocx (ptr, size, extra, flags);
}

MP_DEFINE (size_t, sallocx, const void *ptr, int flags)
{
  (void) flags;
  return mp_usable_size (ptr);
}

MP_DEFINE (size_t, nallocx, size_t size, int flags)
{
  return mp_jemalloc () ? mp_jemalloc ()->nallocx (size, flags) : size;
}

MP_DEFINE (void, dallocx, void *ptr, int flags)
{
  if (mp_span_at (ptr))
    mp_release (ptr);
  else
    mp_jemalloc ()->dallocx (ptr, flags);
}

/* jemalloc would trust SIZE, which our malloc may have raised.  */
MP_DEFINE (void, sdallocx, void *ptr, size_t size, int flags)
{
  (void) size;
  MP_WRAPPER_NAME (dallocx) (ptr, flags);
}

/* Return whether any of the pointers in the SIZE bytes at POINTERS is ours. */
static bool
has_our_block (void *const *pointers, size_t size)
{
  for (size_t i = 0; pointers && i < size / sizeof *pointers; i++)
    if (mp_span_at (pointers[i]))
      return true;
  return false;
}

/* jemalloc cannot look up a block of ours.  That counts as in the thread's
   arena, and has no statistics.  */
MP_DEFINE (int, mallctl, const char *name, void *old_value, size_t *old_size,
           void *new_value, size_t new_size)
{
  const struct mp_jemalloc *jemalloc = mp_jemalloc ();
  if (!jemalloc)
    return ENOENT;
  if (!strcmp (name, "arenas.lookup") && has_our_block (new_value, new_size))
    return jemalloc->mallctl ("thread.arena", old_value, old_size, NULL, 0);
  if (strstr (name, "experimental.utilization.")
      && has_our_block (new_value, new_size))
    return EINVAL;
  return jemalloc->mallctl (name, old_value, old_size, new_value, new_size);
}

/* SPDX-License-Identifier: MIT */
/* allocate.c -- serve a request from the heap that its hint names.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold-tcache.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/allocator/jemalloc/thp.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/thread-hint.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <string.h>

MP_THREAD_LOCAL size_t mp_fast_path_limit;

/* Whether this thread has allocated since start-up.  */
static MP_THREAD_LOCAL bool thread_initialized;

/* Prepare the arena that is to serve SIZE bytes of the default heap, and
   switch this thread to the fast path of malloc.  */

static __attribute__ ((noinline)) void
prepare_arena (size_t size)
{
  if (!mp_dispatch.initialized)
    return;
  int saved_errno = errno;
  if (!thread_initialized)
    {
      thread_initialized = true;
      mp_install_thp_hooks ();
      if (mp_dispatch.malloc && !mp_options.stats)
        mp_fast_path_limit = MP_OVERSIZE_BYTES;
    }
  if (size >= MP_OVERSIZE_BYTES)
    mp_install_oversize_thp_hooks ();
  errno = saved_errno;
}

/* Return the size to ask of the default heap for a request of SIZE bytes,
   after preparing for that.  */

static inline size_t
default_request (size_t size)
{
  if (MP_UNLIKELY (!thread_initialized || size >= MP_OVERSIZE_BYTES))
    prepare_arena (size);
  return mp_aligned_size (size);
}

/* Return PTR, after counting its SIZE or setting errno.  */

static inline void *
finish_allocation (void *ptr, size_t size)
{
  if (MP_UNLIKELY (!ptr))
    errno = ENOMEM;
  else if (MP_UNLIKELY (mp_options.stats))
    mp_count_allocation (size, mp_heap_of (ptr));
  return ptr;
}

/* Return HEAP if hints are obeyed, and otherwise the default heap.  */

static inline enum mp_heap
usable_heap (enum mp_heap heap)
{
  return mp_dispatch.owns_malloc ? heap : MP_DEFAULT_HEAP;
}

void *
mp_allocate_in (enum mp_heap heap, size_t size, int flags)
{
  heap = usable_heap (heap);
  void *ptr = heap == MP_COLD_HEAP
                  ? mp_cold_allocate (mp_aligned_size (size), flags)
                  : NULL;
  /* Once a thread's state is torn down, jemalloc disregards the arena.  */
  if (ptr && MP_UNLIKELY (mp_options.stats) && mp_heap_of (ptr) != heap)
    mp_count_ignored (heap, MP_THREAD_EXITING);
  if (ptr)
    return finish_allocation (ptr, size);

  ptr = mp_jemalloc.mallocx (default_request (size), flags);
  if (ptr && MP_UNLIKELY (heap != MP_DEFAULT_HEAP))
    mp_count_ignored (heap, MP_NO_COLD_MEMORY);
  return finish_allocation (ptr, size);
}

void *
mp_allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  /* jemalloc's flags cannot express a larger alignment.  */
  if (MP_UNLIKELY (alignment > PTRDIFF_MAX))
    return finish_allocation (NULL, size);
  int flags = (alignment > MP_MALLOC_ALIGNMENT ? MALLOCX_ALIGN (alignment) : 0)
              | (clear ? MALLOCX_ZERO : 0);
  return mp_allocate_in (mp_heap_for_hint (hint), size, flags);
}

void
mp_default_release (void *ptr)
{
  if (ptr)
    mp_jemalloc.dallocx (ptr, 0);
}

void *
mp_reallocate_in (enum mp_heap heap, void *ptr, size_t size, int flags)
{
  if (heap == mp_heap_of (ptr))
    {
      void *resized
          = heap == MP_COLD_HEAP
                ? mp_cold_reallocate (ptr, mp_aligned_size (size), flags)
                : mp_jemalloc.rallocx (ptr, default_request (size), flags);
      if (resized || heap == MP_DEFAULT_HEAP)
        return finish_allocation (resized, size);
    }
  return mp_move (ptr, mp_allocate_in (heap, size, flags), size);
}

void *
mp_move (void *ptr, void *target, size_t size)
{
  if (target)
    {
      size_t old_size = sallocx (ptr, 0);
      memcpy (target, ptr, size < old_size ? size : old_size);
      mp_release (ptr);
    }
  return target;
}

/* Return whether PTR stays in its heap when a realloc to SIZE asks for the
   default one.  Two calls with different hints may take turns to append to one
   buffer.  Moving it only when it must be copied anyway keeps the cost
   linear.  */

static bool
stays_in_heap (void *ptr, size_t size)
{
  enum
  {
    CHEAP_COPY_BYTES = 256
  };
  return size > CHEAP_COPY_BYTES && !mp_thread_hint.must_move
         && size <= sallocx (ptr, 0);
}

void *
mp_reallocate (void *ptr, size_t size, unsigned hint)
{
  enum mp_heap heap = usable_heap (mp_heap_for_hint (hint));
  if (!ptr)
    return heap == MP_DEFAULT_HEAP ? mp_default_malloc (size)
                                   : mp_allocate_in (heap, size, 0);
  if (!size)
    {
      mp_release (ptr);
      return NULL;
    }

  enum mp_heap old_heap = mp_heap_of (ptr);
  if (hint == MP_RAW_NO_HINT
      || (heap == MP_DEFAULT_HEAP && old_heap != heap
          && stays_in_heap (ptr, size)))
    heap = old_heap;
  return mp_reallocate_in (heap, ptr, size, 0);
}

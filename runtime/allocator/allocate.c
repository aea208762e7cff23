/* SPDX-License-Identifier: MIT */
/* allocate.c -- serve a request from the heap that its hint names.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/cold/arena.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/allocator/jemalloc/thp.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/mallocx-flags.h"
#include "runtime/common/thread-hint.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <string.h>
#include <unistd.h>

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

/* Return whether a chunk is to serve SIZE bytes of HEAP, with FLAGS.  */

static inline bool
goes_to_chunk (enum mp_heap heap, size_t size, int flags)
{
  return mp_dispatch.chunk_heaps >> heap & 1 && size <= MP_MAX_POOLED_BYTES
         && mp_flags_alignment (flags) <= MP_MALLOC_ALIGNMENT;
}

/* Return whether the cold arena may serve HEAP, with FLAGS.  A program that
   asks for whole pages may pass them to madvise, mprotect or a device, and
   expects them to be anonymous.  */

static inline bool
may_use_cold_arena (enum mp_heap heap, int flags)
{
  return mp_dispatch.arena_heaps >> heap & 1
         && !(flags && mp_uses_cold_files
              && mp_flags_alignment (flags) >= (size_t) getpagesize ());
}

/* Count a request for SIZE bytes of HEAP if that is a pool which cannot take
   so many.  */

static inline void
count_if_oversize (enum mp_heap heap, size_t size)
{
  if (MP_UNLIKELY (mp_options.stats) && heap >= MP_FIRST_POOL
      && size > MP_MAX_POOLED_BYTES && !may_use_cold_arena (heap, 0))
    mp_count_oversize (size);
}

/* Return SIZE bytes from a chunk of HEAP, or NULL.  They are aligned to 16
   bytes, unless ALIGN_8.  */

static inline void *
allocate_in_pool (enum mp_heap heap, size_t size, bool align_8)
{
  void *ptr = mp_pool_allocate (
      mp_pool_bin (mp_pool_of_heap (heap), size ? size : 1, align_8));
  return ptr ? finish_allocation (ptr, size) : NULL;
}

/* Return SIZE bytes of the cold arena with FLAGS, or NULL.  */

static inline void *
allocate_cold (size_t size, int flags)
{
  void *ptr = mp_cold_allocate (mp_aligned_size (size), flags);
  /* Once a thread's state is torn down, jemalloc disregards the arena.  */
  if (ptr && MP_UNLIKELY (mp_options.stats)
      && mp_use_of (ptr) != MP_COLD_ARENA)
    mp_count_ignored (MP_COLD_HEAP, MP_THREAD_EXITING);
  return ptr ? finish_allocation (ptr, size) : NULL;
}

void *
mp_allocate_in (enum mp_heap heap, size_t size, int flags)
{
  void *ptr;
  if (goes_to_chunk (heap, size, flags)
      && (ptr = allocate_in_pool (heap, size, false)))
    return flags & MALLOCX_ZERO ? memset (ptr, 0, mp_usable_size (ptr)) : ptr;
  bool cold = may_use_cold_arena (heap, flags);
  if (cold && (ptr = allocate_cold (size, flags)))
    return ptr;

  ptr = mp_jemalloc.mallocx (default_request (size), flags);
  if (ptr && mp_dispatch.owns_malloc)
    mp_count_ignored (heap, cold ? MP_NO_COLD_MEMORY : MP_PAGE_ALIGNED);
  return finish_allocation (ptr, size);
}

/* A branch of mp_hinted_malloc, which thus needs no frame itself.  */

static __attribute__ ((noinline)) void *
pooled_malloc (size_t size, enum mp_heap heap, bool align_8)
{
  void *ptr = allocate_in_pool (heap, size, align_8);
  return ptr ? ptr : mp_allocate_in (heap, size, 0);
}

void *
mp_hinted_malloc (size_t size, unsigned hint)
{
  enum mp_heap heap = mp_heap_for_hint (hint);
  if (heap == MP_DEFAULT_HEAP)
    return mp_default_malloc (size);
  if (goes_to_chunk (heap, size, 0))
    return pooled_malloc (size, heap, hint & MP_HINT_ALIGN_8);
  count_if_oversize (heap, size);
  return may_use_cold_arena (heap, 0) ? mp_allocate_in (heap, size, 0)
                                      : mp_default_malloc (size);
}

void *
mp_allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  /* Clearing a small block here keeps it on the fast paths of malloc.  */
  if (alignment <= MP_MALLOC_ALIGNMENT && size <= MP_MAX_POOLED_BYTES)
    {
      void *ptr = mp_malloc (size, hint);
      return ptr && clear ? memset (ptr, 0, size) : ptr;
    }
  /* jemalloc's flags cannot express a larger alignment.  */
  if (MP_UNLIKELY (alignment > PTRDIFF_MAX))
    return finish_allocation (NULL, size);
  int flags = (alignment > MP_MALLOC_ALIGNMENT ? MALLOCX_ALIGN (alignment) : 0)
              | (clear ? MALLOCX_ZERO : 0);
  count_if_oversize (mp_heap_for_hint (hint), size);
  return mp_allocate_in (mp_heap_for_hint (hint), size, flags);
}

size_t
mp_usable_size (const void *ptr)
{
  struct mp_chunk *chunk = mp_chunk_of (ptr);
  return chunk ? chunk->block_size : mp_jemalloc.sallocx (ptr, 0);
}

void
mp_default_release (void *ptr)
{
  if (ptr)
    mp_jemalloc.dallocx (ptr, 0);
}

/* Return the heap that is to have SIZE bytes with FLAGS, which are meant for
   HEAP.  */

static enum mp_heap
serving_heap (enum mp_heap heap, size_t size, int flags)
{
  if (goes_to_chunk (heap, size, flags))
    return heap;
  return may_use_cold_arena (heap, flags) ? MP_COLD_HEAP : MP_DEFAULT_HEAP;
}

void *
mp_reallocate_in (enum mp_heap heap, void *ptr, size_t size, int flags)
{
  heap = serving_heap (heap, size, flags);
  if (!mp_chunk_of (ptr) && heap == mp_heap_of (ptr))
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
      size_t old_size = mp_usable_size (ptr);
      memcpy (target, ptr, size < old_size ? size : old_size);
      mp_release (ptr);
    }
  return target;
}

/* Return whether PTR stays in its heap when a realloc to SIZE asks for a
   pool or the default one.  Two calls with different hints may take turns to
   append to one buffer.  Moving it only when it must be copied anyway keeps
   the cost linear.  */

static bool
stays_in_heap (void *ptr, size_t size)
{
  enum
  {
    CHEAP_COPY_BYTES = 256
  };
  return size > CHEAP_COPY_BYTES && !mp_thread_hint.must_move
         && size <= mp_usable_size (ptr);
}

/* Do as mp_reallocate for PTR, which is a block of CHUNK.  */

static void *
reallocate_pooled (void *ptr, const struct mp_chunk *chunk, size_t size,
                   unsigned hint)
{
  size_t old_size = chunk->block_size;
  enum mp_heap old_heap = mp_heap_of_chunk (chunk);
  if (hint == MP_RAW_NO_HINT)
    hint = old_heap == MP_COLD_HEAP ? 0 : MP_FIRST_POOL_HINT + chunk->pool;
  enum mp_heap heap = mp_heap_for_hint (hint);
  bool aligned = hint & MP_HINT_ALIGN_8 || old_size % MP_MALLOC_ALIGNMENT == 0;
  bool fits = size <= old_size
              && (size > old_size / 2 || old_size <= MP_MALLOC_ALIGNMENT);
  if (fits && aligned
      && (heap == old_heap
          || (heap != MP_COLD_HEAP
              && (old_heap == MP_COLD_HEAP ? stays_in_heap (ptr, size)
                                           : !mp_thread_hint.must_move))))
    return finish_allocation (ptr, size);
  return mp_move (ptr, mp_malloc (size, hint), size);
}

void *
mp_reallocate (void *ptr, size_t size, unsigned hint)
{
  if (!ptr)
    return mp_malloc (size, hint);
  if (!size)
    {
      mp_release (ptr);
      return NULL;
    }
  struct mp_chunk *chunk = mp_chunk_of (ptr);
  if (chunk)
    return reallocate_pooled (ptr, chunk, size, hint);

  count_if_oversize (mp_heap_for_hint (hint), size);
  enum mp_heap heap = serving_heap (mp_heap_for_hint (hint), size, 0);
  enum mp_heap old_heap = mp_heap_of (ptr);
  if (hint == MP_RAW_NO_HINT
      || (heap != MP_COLD_HEAP && old_heap != heap
          && stays_in_heap (ptr, size)))
    heap = old_heap;
  return heap >= MP_FIRST_POOL ? mp_move (ptr, mp_malloc (size, hint), size)
                               : mp_reallocate_in (heap, ptr, size, 0);
}

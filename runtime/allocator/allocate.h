/* SPDX-License-Identifier: MIT */
/* allocate.h -- serve a request from the heap that its hint names.
 * common/malloc-api.h declares mp_allocate and mp_reallocate.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_ALLOCATE_H
#define MEMPROF_RUNTIME_ALLOCATOR_ALLOCATE_H

#include "runtime/allocator/cold/arena.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/pools/thread-heap.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/support/macros.h"
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Where requests go.  init.c fills this in, and it is constant from then
   on.  */
struct mp_dispatch
{
  /* Whether the program's malloc and free are ours.  If not, and until
   * start-up has found out, all hints are ignored.  */
  bool owns_malloc;
  /* The heaps whose small blocks come from chunks, and those whose other
     blocks come from the cold arena.  Each has a bit.  */
  uint32_t chunk_heaps, arena_heaps;
  /* Whether operators new and delete would do no more than call our malloc and
     free.  */
  bool standard_operators;
  /* Whether start-up is over.  */
  bool initialized;
  /* The fast path of malloc, or NULL if there is none.  */
  void *(*malloc) (size_t);
  /* The fastest way to free memory of the default heap.  */
  void (*free) (void *);
};

_Static_assert(MP_HEAPS <= 32, "a set of heaps fits 32 bits");

extern struct mp_dispatch mp_dispatch;

/* This thread's requests below this size take the fast path of malloc.  It is
   0 until the thread is initialized, and always with stats=1.  */
extern MP_THREAD_LOCAL size_t mp_fast_path_limit;

/* Return SIZE bytes from HEAP, with FLAGS of mallocx that name no arena and no
   cache.  Use the default heap if HEAP cannot serve.  On failure set errno and
   return NULL.  */
extern void *mp_allocate_in (enum mp_heap heap, size_t size, int flags);

/* Likewise, but resize PTR to SIZE, which is not 0, and move it to HEAP.  */
extern void *mp_reallocate_in (enum mp_heap heap, void *ptr, size_t size,
                               int flags);

/* The slow path of mp_malloc.  */
extern void *mp_hinted_malloc (size_t size, unsigned hint);

/* Return the usable size of PTR, in whichever heap.  */
extern size_t mp_usable_size (const void *ptr);

/* Unless TARGET is NULL, copy up to SIZE bytes from PTR to it, and free PTR.
   Return TARGET.  */
extern void *mp_move (void *ptr, void *target, size_t size);

/* Free PTR, which is NULL or in the default heap, without using jemalloc's
   free.  */
extern void mp_default_release (void *ptr);

/* Return the size to ask of jemalloc for SIZE bytes.  Its smallest size class
   is less aligned than programs expect of glibc's malloc.  */

static inline size_t
mp_aligned_size (size_t size)
{
  return size < MP_MALLOC_ALIGNMENT ? MP_MALLOC_ALIGNMENT : size;
}

/* Do as malloc with SIZE, in the default heap.  */

static inline void *
mp_default_malloc (size_t size)
{
  return MP_UNLIKELY (size >= mp_fast_path_limit)
             ? mp_allocate_in (MP_DEFAULT_HEAP, size, 0)
             : mp_dispatch.malloc (mp_aligned_size (size));
}

/* Do as malloc with SIZE, for a request with HINT.  */

static inline __attribute__ ((always_inline)) void *
mp_malloc (size_t size, unsigned hint)
{
  struct mp_chunk *chunk = mp_ready_chunk (size, hint);
  return chunk ? mp_pop_block (chunk) : mp_hinted_malloc (size, hint);
}

/* Do as malloc with SIZE, for a request that may have a thread-local hint.  */

static inline __attribute__ ((always_inline)) void *
mp_plain_malloc (size_t size)
{
  return MP_UNLIKELY (mp_has_thread_hint ())
             ? mp_malloc (size, mp_take_thread_hint (size, 1))
             : mp_default_malloc (size);
}

/* Return the heap that PTR, which may be any address, is in.  */

static inline enum mp_heap
mp_heap_of (const void *ptr)
{
  struct mp_chunk *chunk = mp_chunk_of (ptr);
  if (chunk)
    return mp_heap_of_chunk (chunk);
  return mp_use_of (ptr) == MP_COLD_ARENA ? MP_COLD_HEAP : MP_DEFAULT_HEAP;
}

/* Do as free with PTR, in whichever heap.  */

static inline __attribute__ ((always_inline)) void
mp_release (void *ptr)
{
  struct mp_chunk *leaf = mp_chunk_leaf (ptr);
  if (MP_LIKELY (leaf))
    {
      struct mp_chunk *chunk = mp_chunk_in_leaf (leaf, ptr);
      struct mp_thread_heap *owner = mp_chunk_owner (chunk);
      if (MP_LIKELY (owner))
        {
          mp_pool_release (ptr, chunk, owner);
          return;
        }
    }
  if (MP_UNLIKELY (mp_use_of (ptr) == MP_COLD_ARENA))
    mp_cold_release (ptr);
  else
    mp_dispatch.free (ptr);
}

#pragma GCC visibility pop

#endif

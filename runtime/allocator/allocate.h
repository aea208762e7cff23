/* SPDX-License-Identifier: MIT */
/* allocate.h -- serve a request from the heap that its hint names.
   common/malloc-api.h declares mp_allocate and mp_reallocate.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_ALLOCATE_H
#define MEMPROF_RUNTIME_ALLOCATOR_ALLOCATE_H
#include "runtime/allocator/heap/blocks.h"
#include "runtime/allocator/heap/thread-cache.h"
#include "runtime/common/malloc-api.h"

#pragma GCC visibility push(hidden)

/* Where requests go.  init.c fills this in, and it is constant from then
   on.  */
struct mp_dispatch
{
  /* Whether start-up is over.  */
  bool initialized;
  /* Whether the program's malloc and free are ours.  */
  bool owns_malloc;
  /* The heaps whose hints are obeyed, with a bit for each.  */
  uint32_t obeyed_heaps;
  /* The heap for a request without a hint.  */
  enum mp_heap unhinted_heap;
  /* For each hint with its flags, its mp_bin_key.  That of the metadata sends
     requests down the slow path.  No thread has a cache before this is
     set.  */
  uint16_t keys[2 * MP_HINT_FILLED];
};

extern struct mp_dispatch mp_dispatch;

/* Return the heap that is to have SIZE bytes at ALIGNMENT with HINT.  */
extern enum mp_heap mp_serving_heap (size_t size, size_t alignment,
                                     unsigned hint);

/* The slow paths of mp_malloc, mp_usable_size and mp_release.  */
extern void *mp_slow_malloc (size_t size, unsigned hint);
extern size_t mp_slow_usable_size (const void *ptr);

extern void mp_slow_release (void *ptr);

/* Unless TARGET is NULL, copy up to SIZE bytes from PTR to it, and free PTR.
   Return TARGET.  */
extern void *mp_move (void *ptr, void *target, size_t size);

/* If this thread has a block at hand for SIZE bytes with HINT, store it in
 *BLOCK.  Return whether it has.  */
static inline __attribute__ ((always_inline)) bool
mp_fast_malloc (size_t size, unsigned hint, void **block)
{
  return mp_take_cached (size, mp_dispatch.keys[hint], block);
}

/* Do as malloc with SIZE, for a request with HINT.  */
static inline __attribute__ ((always_inline)) void *
mp_malloc (size_t size, unsigned hint)
{
  void *block;
  return mp_fast_malloc (size, hint, &block) ? block
                                             : mp_slow_malloc (size, hint);
}

/* Return the heap that PTR, which may be any address, is in.  */
static inline enum mp_heap
mp_heap_of (const void *ptr)
{
  const struct mp_span *span = mp_span_at (ptr);
  return span && (span->state == MP_SPAN_CHUNK || span->state == MP_SPAN_LARGE)
             ? atomic_load_explicit (&span->heap, memory_order_relaxed)
             : MP_DEFAULT_HEAP;
}

/* Do as malloc_usable_size with PTR, in whichever heap.  Programs that count
   their memory ask after each malloc and before each free, so this leaves the
   check of the block's state to free.  */
static inline size_t
mp_usable_size (const void *ptr)
{
  const struct mp_span *span = mp_span_at (ptr);
  return MP_LIKELY (span) ? span->block_size : mp_slow_usable_size (ptr);
}

/* Do as free with PTR, in whichever heap.  */
static inline __attribute__ ((always_inline)) void
mp_release (void *ptr)
{
  struct mp_span *span = mp_span_at (ptr);
  _Atomic uint8_t *state;
  if (MP_LIKELY (span && mp_is_live_block (span, ptr, &state)))
    {
      if (MP_UNLIKELY (mp_push_block (span, state)))
        mp_review_chunk (span);
    }
  else if (ptr)
    mp_slow_release (ptr);
}

#pragma GCC visibility pop
#endif

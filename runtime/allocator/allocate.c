/* SPDX-License-Identifier: MIT */
/* allocate.c -- serve a request from the heap that its hint names.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/foreign.h"
#include "runtime/allocator/stats/stats.h"
#include "runtime/allocator/options.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum
{
  /* Moving a block of up to this size to its heap is always worth the copy. */
  CHEAP_COPY_BYTES = 256,
  /* A block that realloc enlarges grows by at least this part, so that small
     steps take linear time.  */
  GROWTH_DIVISOR = 8
};

/* Return whether a block at ALIGNMENT must stay out of the files of cold_dir.
   A program that asks for whole pages may pass them to madvise, mprotect or a
   device, and expects them to be anonymous.  */
static inline bool
must_be_anonymous (size_t alignment)
{
  return alignment >= mp_page_size () && mp_uses_cold_files;
}

static inline bool
is_filled (unsigned hint)
{
  return (hint & MP_HINT_FILLED || hint == MEMPROF_HOT) && mp_options.hints;
}

inline enum mp_heap
mp_serving_heap (size_t size, size_t alignment, unsigned hint)
{
  enum mp_heap heap = mp_heap_for_hint (hint);
  if (must_be_anonymous (alignment))
    return MP_DEFAULT_HEAP;
  if (!(mp_dispatch.obeyed_heaps >> heap & 1))
    return is_filled (hint) ? MP_DEFAULT_HEAP : mp_dispatch.unhinted_heap;
  if (heap < MP_FIRST_POOL
      || (size <= MP_MAX_POOLED_BYTES && alignment <= MP_MALLOC_ALIGNMENT))
    return heap;
  return heap == MP_MOSTLY_IDLE_HEAP && mp_uses_cold_files ? MP_COLD_HEAP
                                                           : MP_DEFAULT_HEAP;
}

/* Count PTR, which a request for SIZE bytes at ALIGNMENT with HINT has got. */
static __attribute__ ((noinline)) void
count (void *ptr, size_t size, size_t alignment, unsigned hint)
{
  enum mp_heap heap = mp_heap_of (ptr);
  enum mp_heap wanted = mp_heap_for_hint (hint);
  mp_count_allocation (size, heap);
  if (heap != MP_DEFAULT_HEAP || !(mp_dispatch.obeyed_heaps >> wanted & 1))
    return;
  if (wanted >= MP_FIRST_POOL && size > MP_MAX_POOLED_BYTES)
    mp_count_oversize (size);
  mp_count_ignored (wanted, must_be_anonymous (alignment) ? MP_PAGE_ALIGNED
                                                          : MP_NO_COLD_MEMORY);
}

/* Return PTR, after counting it like that or setting errno.  */
static inline void *
finish (void *ptr, size_t size, size_t alignment, unsigned hint)
{
  if (MP_UNLIKELY (!ptr))
    errno = ENOMEM;
  else if (MP_UNLIKELY (mp_options.stats))
    count (ptr, size, alignment, hint);
  return ptr;
}

/* Return SIZE bytes of HEAP at ALIGNMENT for a request with HINT, or NULL.
   They are zeros if CLEAR.  */
static inline __attribute__ ((always_inline)) void *
allocate_in (enum mp_heap heap, size_t size, size_t alignment, unsigned hint,
             bool clear)
{
  if (MP_UNLIKELY (mp_jemalloc_is_default) && heap == MP_DEFAULT_HEAP)
    {
      mp_count_cache_miss ();
      return mp_jemalloc_allocate (size, alignment, clear);
    }
  if (size > MP_MAX_CLASS_BYTES || alignment >= mp_page_size ())
    return mp_allocate_large (heap, size, alignment, is_filled (hint), clear,
                              must_be_anonymous (alignment));
  /* A multiple of the alignment has a class whose blocks are all aligned.  */
  size_t size_class = mp_size_class (mp_round_up (size + !size, alignment),
                                     hint & MP_HINT_ALIGN_8);
  void *ptr = mp_allocate_cached (mp_first_bin (heap) + size_class,
                                  is_filled (hint));
  return ptr && clear ? memset (ptr, 0, mp_class_bytes (size_class)) : ptr;
}

/* Likewise, in the heap for HINT or else the default one.  */
static inline __attribute__ ((always_inline)) void *
allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  enum mp_heap heap = mp_serving_heap (size, alignment, hint);
  void *ptr;
  while (!(ptr = allocate_in (heap, size, alignment, hint, clear))
         && heap != MP_DEFAULT_HEAP)
    heap = MP_DEFAULT_HEAP;
  return ptr;
}

static __attribute__ ((noinline)) void *
allocate_and_count (size_t size, size_t alignment, unsigned hint, bool clear)
{
  return finish (allocate (size, alignment, hint, clear), size, alignment,
                 hint);
}

void *
mp_slow_malloc (size_t size, unsigned hint)
{
  /* Most calls only find a cursor used up.  */
  size_t key = mp_dispatch.keys[hint];
  void *ptr
      = size - 1 < MP_MAX_POOLED_BYTES && key > mp_bin_key (MP_METADATA_BINS)
            ? mp_allocate_cached (mp_bin_for_key (size, key), false)
            : NULL;
  return MP_LIKELY (ptr) ? ptr : allocate_and_count (size, 1, hint, false);
}

void *
mp_allocate (size_t size, size_t alignment, unsigned hint, bool clear)
{
  void *ptr;
  if (alignment > MP_MALLOC_ALIGNMENT || !mp_fast_malloc (size, hint, &ptr))
    return allocate_and_count (size, alignment, hint, clear);
  return clear ? memset (
             ptr, 0,
             mp_class_bytes (mp_small_class (size, hint & MP_HINT_ALIGN_8)))
               : ptr;
}

/* Stop the program, which has passed FUNCTION a pointer PTR that is no live
   block.  SPAN is what the page map has for it.  */
static _Noreturn void
reject (const char *function, const void *ptr, const struct mp_span *span)
{
  bool in_use
      = span && (span->state == MP_SPAN_CHUNK || span->state == MP_SPAN_LARGE);
  char buffer[24];
  struct mp_text address = { .data = buffer, .size = sizeof buffer };
  mp_append_hex (&address, (uintptr_t) ptr);
  mp_message (function, " (", buffer, "): ",
              !in_use ? "double free, or a pointer that malloc did not return"
              : ((const char *) ptr - span->start) % span->block_size
                  ? "the pointer is in the middle of a block"
                  : "double free: the block is already free",
              "; Valgrind or -fsanitize=address can find the cause", NULL);
  abort ();
}

void
mp_slow_release (void *ptr)
{
  struct mp_span *span = mp_span_at (ptr);
  if (span ? !mp_free_large (span, ptr) : !mp_free_foreign (ptr))
    reject ("free", ptr, span);
}

/* Return the usable size of PTR, for which the page map has SPAN.  FUNCTION
   was called with it.  */
static inline size_t
usable_size (const char *function, const void *ptr, const struct mp_span *span)
{
  _Atomic uint8_t *state;
  if (span ? !mp_is_live_block (span, ptr, &state)
                 && !(span->state == MP_SPAN_LARGE && span->start == ptr)
           : !mp_may_be_foreign ())
    reject (function, ptr, span);
  return span ? span->block_size : mp_foreign_size (ptr);
}

size_t
mp_slow_usable_size (const void *ptr)
{
  return ptr ? usable_size ("malloc_usable_size", ptr, NULL) : 0;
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

/* Return whether a block of OLD_HEAP may stay there when a realloc to SIZE
   asks for HEAP.  Two calls with different hints may take turns to append to
   one buffer.  Moving it only when it must be copied anyway keeps the cost
   linear.  */
static inline bool
may_stay (enum mp_heap old_heap, enum mp_heap heap, size_t size)
{
  return heap == old_heap
         || (heap != MP_COLD_HEAP && !mp_thread_hint.must_move
             && (old_heap != MP_COLD_HEAP || size > CHEAP_COPY_BYTES));
}

/* Return the block PTR of SPAN with SIZE bytes, or ROOMY if it must grow, for
   a request with HINT.  Return NULL if that needs a copy.  */
static inline void *
resize (void *ptr, struct mp_span *span, size_t size, size_t roomy,
        unsigned hint)
{
  size_t old_size = span->block_size;
  if (span->state == MP_SPAN_CHUNK)
    return size <= old_size
                   && (size > old_size / 2 || old_size <= MP_MALLOC_ALIGNMENT)
                   && (hint & MP_HINT_ALIGN_8
                       || old_size % MP_MALLOC_ALIGNMENT == 0)
               ? ptr
               : NULL;
  if (size <= old_size && size >= old_size - 2 * (old_size / GROWTH_DIVISOR))
    return ptr;
  return size > MP_MAX_CLASS_BYTES / 2
                 && mp_resize_large (span, roomy, is_filled (hint))
             ? span->start
             : NULL;
}

void *
mp_reallocate (void *ptr, size_t size, unsigned hint)
{
  if (!ptr)
    return mp_malloc (size, hint);
  struct mp_span *span = mp_span_at (ptr);
  size_t old_size = usable_size ("realloc", ptr, span);
  if (!size)
    {
      mp_release (ptr);
      return NULL;
    }
  enum mp_heap old_heap
      = span ? atomic_load_explicit (&span->heap, memory_order_relaxed)
             : MP_DEFAULT_HEAP;
  if (hint == MP_NO_HINT)
    hint = mp_hint_for_heap (old_heap);
  enum mp_heap heap = mp_serving_heap (size, 1, hint);
  if (!span && mp_jemalloc_is_default
      && (heap == MP_DEFAULT_HEAP
          || (size <= old_size && may_stay (old_heap, heap, size))))
    return finish (mp_jemalloc_reallocate (ptr, size), size, 1, hint);

  size_t roomy = old_size + old_size / GROWTH_DIVISOR;
  if (size <= MP_MAX_POOLED_BYTES || size <= old_size || size > roomy)
    roomy = size;
  void *moved = span && may_stay (old_heap, heap, size)
                    ? resize (ptr, span, size, roomy, hint)
                    : NULL;
  if (moved)
    return finish (moved, size, 1, hint);
  if (roomy == size || !(moved = allocate (roomy, 1, hint, false)))
    moved = mp_malloc (size, hint);
  else
    finish (moved, size, 1, hint);
  if (!moved)
    return size <= old_size && old_size % MP_MALLOC_ALIGNMENT == 0 ? ptr
                                                                   : NULL;
  memcpy (moved, ptr, size < old_size ? size : old_size);
  mp_release (ptr);
  return moved;
}

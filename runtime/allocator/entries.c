/* entries.c -- malloc, free and the hinted functions, with their fast
   paths.  */
#include "runtime/allocator/allocator.h"
#include "runtime/forward.h"
#include "runtime/interpose.h"

/* Do as malloc with SIZE, where the request may have a hint after all.  */

static __attribute__ ((noinline)) void *
malloc_with_ambient_hint (size_t size)
{
  return mp_allocate (size, 1, mp_take_ambient_hint (size, 1), false);
}

MP_DEFINE (void *, malloc, size_t size)
{
  return MP_UNLIKELY (mp_has_ambient_hint ()) ? malloc_with_ambient_hint (size)
                                              : mp_thread_malloc (size);
}

MP_DEFINE (void, free, void *block)
{
  if (MP_UNLIKELY (mp_is_cold (block)))
    mp_cold_release (block);
  else
    mp_routing.free (block);
}

MP_DEFINE (size_t, malloc_usable_size, void *block)
{
  return block ? sallocx (block, 0) : 0;
}

/* Do as malloc with SIZE and HINT.  */

static inline void *
hinted_malloc (size_t size, uint8_t hint)
{
  if (!MP_UNLIKELY (hint < MP_LEAST_WARM_HINT))
    return mp_thread_malloc (size);
  void *block = MP_UNLIKELY (mp_settings.stats) ? NULL : mp_cold_reuse (size);
  return block ? block : mp_allocate (size, 1, hint, false);
}

/* Pass a request for SIZE bytes with HINT to the program's own malloc.  */

static __attribute__ ((noinline)) void *
forward_malloc (size_t size, uint8_t hint)
{
  return mp_forward_malloc (size, hint);
}

void *
memprof_malloc (size_t size, uint8_t hint)
{
  return MP_UNLIKELY (!mp_routing.owns_malloc) ? forward_malloc (size, hint)
                                               : hinted_malloc (size, hint);
}

void *
memprof_calloc (size_t count, size_t size, uint8_t hint)
{
  return mp_routing.owns_malloc
             ? mp_allocate (mp_product (count, size), 1, hint, true)
             : mp_forward_calloc (count, size, hint);
}

void *
memprof_realloc (void *block, size_t size, uint8_t hint)
{
  return mp_routing.owns_malloc ? mp_reallocate (block, size, hint)
                                : mp_forward_realloc (block, size, hint);
}

void *
memprof_aligned_alloc (size_t alignment, size_t size, uint8_t hint)
{
  return mp_routing.owns_malloc
             ? mp_memalign (alignment, size, hint)
             : mp_forward_aligned_alloc (alignment, size, hint);
}

int
memprof_posix_memalign (void **block, size_t alignment, size_t size,
                        uint8_t hint)
{
  return mp_routing.owns_malloc
             ? mp_posix_memalign (block, alignment, size, hint)
             : mp_forward_posix_memalign (block, alignment, size, hint);
}

void *
mp_direct_new (size_t size, size_t alignment, uint8_t hint)
{
  if (MP_UNLIKELY (!mp_routing.owns_new))
    return NULL;
  return alignment == 1 ? hinted_malloc (size, hint)
                        : mp_memalign (alignment, size, hint);
}

uint8_t
mp_hint_for_plain_new (uint8_t hint)
{
  /* The program's own operator may keep a block for its next caller.  */
  if (!mp_routing.new_is_replaced)
    return hint;
  mp_count_ignored (hint, mp_routing.owns_malloc ? MP_FOREIGN_NEW
                                                 : MP_FOREIGN_MALLOC);
  return MEMPROF_NOTCOLD;
}

void
mp_offer_declined (uint8_t hint)
{
  mp_count_ignored (hint, mp_routing.owns_malloc ? MP_FOREIGN_NEW
                                                 : MP_FOREIGN_MALLOC);
}

int
memprof_is_cold (const void *pointer)
{
  return mp_is_cold (pointer);
}

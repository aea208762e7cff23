/* SPDX-License-Identifier: MIT */
/* override.c -- malloc and free, with their fast paths.  */
#include "runtime/allocator/allocator.h"
#include "runtime/common/support/interpose.h"

const unsigned mp_least_default_hint = MP_MIN_NOTCOLD_HINT;

/* Do as malloc with SIZE, where the request may have a hint after all.  */

static __attribute__ ((noinline)) void *
malloc_with_ambient_hint (size_t size)
{
  unsigned hint = mp_take_ambient_hint (size, 1);
  if (hint >= MP_MIN_NOTCOLD_HINT)
    return mp_thread_malloc (size);
  void *block = MP_UNLIKELY (mp_settings.stats) ? NULL : mp_cold_reuse (size);
  return block ? block : mp_allocate (size, 1, hint, false);
}

MP_DEFINE (void *, malloc, size_t size)
{
  return MP_UNLIKELY (mp_has_ambient_hint ()) ? malloc_with_ambient_hint (size)
                                              : mp_thread_malloc (size);
}

MP_DEFINE (void, free, void *block)
{
  /* jemalloc leaves errno set if it fails to give pages back.  */
  int saved_errno = errno;
  if (MP_UNLIKELY (mp_is_cold (block)))
    mp_cold_release (block);
  else
    mp_routing.free (block);
  errno = saved_errno;
}

MP_DEFINE (size_t, malloc_usable_size, void *block)
{
  return block ? sallocx (block, 0) : 0;
}

void
mp_offer_declined (uint8_t hint, enum mp_allocation_family family)
{
  mp_count_ignored (hint, family == MP_NEW_FAMILY && mp_routing.owns_malloc
                              ? MP_FOREIGN_NEW
                              : MP_FOREIGN_MALLOC);
}

int
memprof_is_cold (const void *pointer)
{
  return mp_is_cold (pointer);
}

/* SPDX-License-Identifier: MIT */
/* override.c -- malloc and free, with their fast paths.  */
#include "profile/format/raw.h"
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold-arena.h"
#include "runtime/allocator/cold-tcache.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>

const unsigned mp_min_default_hint = MP_MIN_NOTCOLD_HINT;

/* Do as malloc with SIZE, where the request may have a hint after all.  */

static __attribute__ ((noinline)) void *
malloc_with_thread_hint (size_t size)
{
  unsigned hint = mp_take_thread_hint (size, 1);
  if (hint >= MP_MIN_NOTCOLD_HINT)
    return mp_thread_malloc (size);
  void *ptr = MP_UNLIKELY (mp_options.stats) ? NULL : mp_cold_cache_pop (size);
  return ptr ? ptr : mp_allocate (size, 1, hint, false);
}

MP_DEFINE (void *, malloc, size_t size)
{
  return MP_UNLIKELY (mp_has_thread_hint ()) ? malloc_with_thread_hint (size)
                                             : mp_thread_malloc (size);
}

MP_DEFINE (void, free, void *ptr)
{
  /* jemalloc leaves errno set if it fails to give pages back.  */
  int saved_errno = errno;
  if (MP_UNLIKELY (mp_is_cold (ptr)))
    mp_cold_release (ptr);
  else
    mp_dispatch.free (ptr);
  errno = saved_errno;
}

MP_DEFINE (size_t, malloc_usable_size, void *ptr)
{
  return ptr ? sallocx (ptr, 0) : 0;
}

void
mp_one_shot_hint_unused (uint8_t hint, enum mp_allocation_family family)
{
  mp_count_ignored (hint, family == MP_NEW_FAMILY && mp_dispatch.owns_malloc
                              ? MP_NEW_REPLACED
                              : MP_MALLOC_REPLACED);
}

int
memprof_is_cold (const void *pointer)
{
  return mp_is_cold (pointer);
}

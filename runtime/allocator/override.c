/* SPDX-License-Identifier: MIT */
/* override.c -- libmemprof-alloc's malloc and free.

   This library keeps cold allocations off the pages of all others.  jemalloc
   does the allocating.  Each heap has a number.  Cold allocations come from an
   arena of their own, whose pages are entered in the heap map.  free and
   realloc must look a pointer up there, or a cold allocation would enter
   jemalloc's default thread cache and be reused for a notcold request.

   A request passes through these stages.

   1. Hinted code stores a thread-local hint and calls the ordinary allocation
   function, which ends up here or in common/malloc-api.c.  common/forward.h
   explains why.

   2. heap-map.h turns the hint into a heap.  For the default heap, malloc
   jumps to jemalloc's malloc.  Otherwise allocate.c dispatches on the heap. It
   obeys hints only if the program's malloc and free are both ours, which
   init.c tests at start-up.

   3. cold-tcache.c serves a cold request from the thread's cache, or else from
   the cold arena.

   4. cold-arena.c gives that arena its pages, and jemalloc/thp.c asks for huge
   pages for the other arenas.

   The options and the dispatch table are set at start-up and are constant
   afterwards.  The cold arena is created by the
   first cold request and lasts as long as the process.  A thread's cache lasts
   from its first use of the cold heap until the thread exits.  A thread-local
   hint lasts for one call.  The library adds no header to an allocation.

   The other override-*.c replace what else would reach glibc's unused heap, or
   reach jemalloc without a look at the heap map.

   Shared objects link libmemprof-fallback instead; see fallback.c.  */
#include "profile/format/raw.h"
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold-tcache.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"
#include <jemalloc/jemalloc.h>

const unsigned mp_min_default_hint = MP_MIN_NOTCOLD_HINT;

/* Do as malloc with SIZE, for a thread that has a thread-local hint.  */

static __attribute__ ((noinline)) void *
malloc_with_thread_hint (size_t size)
{
  enum mp_heap heap = mp_heap_for_hint (mp_take_thread_hint (size, 1));
  if (heap == MP_DEFAULT_HEAP)
    return mp_default_malloc (size);
  void *ptr = MP_UNLIKELY (mp_options.stats) ? NULL : mp_cold_cache_pop (size);
  return ptr ? ptr : mp_allocate_in (heap, size, 0);
}

MP_DEFINE (void *, malloc, size_t size)
{
  return MP_UNLIKELY (mp_has_thread_hint ()) ? malloc_with_thread_hint (size)
                                             : mp_default_malloc (size);
}

MP_DEFINE (void, free, void *ptr)
{
  mp_release (ptr);
}

MP_DEFINE (size_t, malloc_usable_size, void *ptr)
{
  return ptr ? sallocx (ptr, 0) : 0;
}

void
mp_one_shot_hint_unused (uint8_t hint, enum mp_allocation_family family)
{
  mp_count_ignored (mp_heap_for_hint (hint),
                    family == MP_NEW_FAMILY && mp_dispatch.owns_malloc
                        ? MP_NEW_REPLACED
                        : MP_MALLOC_REPLACED);
}

int
memprof_is_cold (const void *pointer)
{
  return mp_heap_of (pointer) == MP_COLD_HEAP;
}

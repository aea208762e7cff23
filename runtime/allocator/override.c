/* SPDX-License-Identifier: MIT */
/* override.c -- libmemprof-alloc's malloc and free.

   This library keeps cold allocations off the pages of all others, and packs
   small busy ones into pools.  Each heap has a number.  jemalloc serves the
   default heap.  Small cold blocks have a pool too, and large ones an arena of
   jemalloc.  free and realloc
   look each pointer up, so that it goes back to the heap that it came from.

   A request passes through these stages.

   1. Hinted code calls a forwarder.  If the plain call would have come here,
   direct/forward.c allocates at once.  Otherwise the forwarder stores a
   thread-local hint and makes the plain call, as common/forward.h explains.  A
   hint region stores such a hint too.

   2. allocate.c dispatches on the hint's heap.  It obeys hints only if the
   program's malloc and free are both ours, which init.c tests at start-up. For
   the default heap, malloc jumps to jemalloc's malloc.

   3. pools/thread-heap.c serves a small request from a chunk that the thread
   owns.  cold/arena.c serves a large cold one.

   4. pools/segments.c gives the chunks their pages, and cold/pages.c the
   cold arena.  jemalloc/thp.c asks for huge pages for the other arenas.

   5. With the option cold_dir, cold/regions.c backs the cold pages with files,
   and cold/evict.c takes the idle ones out of RAM.

   The options and the dispatch table are set at start-up and are constant
   afterwards.  The cold arena is created by its first request and lasts
   as long as the process.  A thread's heap of chunks lasts from
   its first use until the thread exits.  A thread-local hint lasts for one
   call. The library adds no header to an allocation.

   The other override-*.c replace what else would reach glibc's unused heap, or
   reach jemalloc without a look at the heap map.

   Shared objects link libmemprof-fallback instead; see fallback.c.  */
#include "profile/format/raw.h"
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"

const bool mp_default_hint_is_plain = true;

MP_DEFINE (void *, malloc, size_t size)
{
  return mp_plain_malloc (size);
}

MP_DEFINE (void, free, void *ptr)
{
  mp_release (ptr);
}

MP_DEFINE (size_t, malloc_usable_size, void *ptr)
{
  return ptr ? mp_usable_size (ptr) : 0;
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

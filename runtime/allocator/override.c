/* SPDX-License-Identifier: MIT */
/* override.c -- libmemprof-alloc's malloc and free.

   This library keeps cold allocations off the pages of all others, and packs
   small busy ones into pools.  Each heap has a number.  A request passes
   through these stages.

   1. Hinted code calls a forwarder.  If the plain call would have come here,
   forward.c allocates at once.  Otherwise the forwarder stores a thread-local
   hint and makes the plain call, as common/forward.h explains.  A hint region
   stores such a hint too.

   2. allocate.c chooses the heap.  It obeys hints only if the program's malloc
   and free are both ours, which init.c tests at start-up.  foreign.c says when
   jemalloc serves the default heap.

   3. heap/thread-cache.c serves a block of up to 32 KiB from a chunk, without
   a lock.  heap/blocks.c refills the cache, and serves larger blocks.

   4. heap/page-heap.c gives them their pages, and returns free pages to the
   system.

   5. With the option cold_dir, cold/regions.c backs the cold pages with files,
   and cold/evict.c takes the idle ones out of RAM.

   The options and the dispatch table are set at start-up and are constant
   afterwards.  free and realloc look each pointer up in the page map, so a
   block needs no header.  The other override-*.c replace what else would reach
   glibc's unused heap, or reach jemalloc without a look at that map.

   Shared objects link libmemprof-fallback instead; see fallback.c.  */
#include "profile/format/abi.h"
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/stats/stats.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"

const bool mp_default_hint_is_plain = true;

MP_DEFINE (void *, malloc, size_t size)
{
  return MP_UNLIKELY (mp_has_thread_hint ())
             ? mp_malloc (size, mp_take_thread_hint (size, 1))
             : mp_malloc (size, MP_NO_HINT);
}

MP_DEFINE (void, free, void *ptr)
{
  mp_release (ptr);
}

MP_ALIAS (__libc_malloc, malloc);
MP_ALIAS (__libc_free, free);
MP_ALIAS (cfree, free);

MP_DEFINE (size_t, malloc_usable_size, void *ptr)
{
  return mp_usable_size (ptr);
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

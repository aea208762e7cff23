/* SPDX-License-Identifier: MIT */
/* arena.c -- the jemalloc arena for the cold blocks that chunks cannot hold.

   The arena grows by mappings of a few megabytes, and a larger allocation gets
   a mapping of its own.  A mapping that is freed as a whole is unmapped.  Of
   any other only the pages are returned, so that the number of mappings stays
   far below the kernel's limit.

   No thread cache is used.  The default one would mix the arenas, and
   jemalloc 5.3 damages its lists if a forked child flushes an explicit one. */
#include "runtime/allocator/cold/arena.h"
#include "runtime/allocator/cold/pages.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/jemalloc/control.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/common/support/macros.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum
{
  /* The most that the arena maps ahead of its need.  */
  MAX_GROWTH_BYTES = 4 << 20,
  /* How far the heap may shrink before its free pages are purged.  */
  MAX_SHRINKAGE_BYTES = 8 << 20,
  /* Threads report in batches, so that they seldom write shared data.  */
  MAX_UNREPORTED_BYTES = 64 << 10
};

static unsigned cold_arena;
/* The flags of mallocx for it, or 0 if there is none.  */
static _Atomic int arena_flags;

/* Return whether SIZE is more than the machine's RAM and swap.  Such a mapping
   may succeed, but the map's entries for it could exhaust memory.  */

static bool
exceeds_memory (size_t size)
{
  struct sysinfo system;
  return size > MAX_GROWTH_BYTES && !sysinfo (&system)
         && size / system.mem_unit > system.totalram + system.totalswap;
}

/* The extent hooks.  jemalloc's manual describes their parameters.  */

static void *
allocate_extent (extent_hooks_t *hooks, void *wanted, size_t size,
                 size_t alignment, bool *zero, bool *commit, unsigned arena)
{
  (void) hooks, (void) arena;
  /* jemalloc first asks for more than it needs, uncommitted.  If that is
     refused, it asks for the exact size.  */
  if (wanted || (!*commit && size > MAX_GROWTH_BYTES) || exceeds_memory (size))
    return NULL;
  int saved_errno = errno;
  void *extent = mp_map_cold (size, alignment, MP_COLD_ARENA);
  if (extent && mp_uses_cold_files && *commit)
    mp_commit (extent, size, true);
  errno = saved_errno;
  if (extent)
    {
      *zero = true;
      *commit |= !mp_uses_cold_files;
    }
  return extent;
}

static bool
unmap_extent (extent_hooks_t *hooks, void *extent, size_t size, bool committed,
              unsigned arena)
{
  (void) hooks, (void) committed, (void) arena;
  char *start = extent;
  if (mp_use_of (start - 1) == MP_COLD_ARENA
      || mp_use_of (start + size) == MP_COLD_ARENA)
    return true;
  mp_unmap_cold (start, size, MP_COLD_ARENA);
  return false;
}

static bool
commit_extent (extent_hooks_t *hooks, void *extent, size_t size, size_t offset,
               size_t length, unsigned arena)
{
  (void) hooks, (void) size, (void) arena;
  int saved_errno = errno;
  /* jemalloc takes it to be zeros.  */
  mp_commit ((char *) extent + offset, length, true);
  errno = saved_errno;
  return false;
}

static bool
decommit_extent (extent_hooks_t *hooks, void *extent, size_t size,
                 size_t offset, size_t length, unsigned arena)
{
  (void) hooks, (void) size, (void) arena;
  return !mp_decommit ((char *) extent + offset, length);
}

static bool
purge_extent (extent_hooks_t *hooks, void *extent, size_t size, size_t offset,
              size_t length, unsigned arena)
{
  (void) hooks, (void) size, (void) arena;
  return madvise ((char *) extent + offset, length, MADV_DONTNEED);
}

static bool
split_extent (extent_hooks_t *hooks, void *extent, size_t size, size_t first,
              size_t second, bool committed, unsigned arena)
{
  (void) hooks, (void) extent, (void) size, (void) first, (void) second,
      (void) committed, (void) arena;
  return false;
}

/* Create the cold arena.  It gets its hooks afterwards, so that its
   metadata stays out of the cold heap.  */

static void
create_arena (void)
{
  static extent_hooks_t hooks = { .alloc = allocate_extent,
                                  .dalloc = unmap_extent,
                                  .split = split_extent,
                                  .merge = mp_merge_extents };
  if (mp_uses_cold_files)
    {
      hooks.commit = commit_extent;
      hooks.decommit = decommit_extent;
    }
  else
    hooks.purge_forced = purge_extent;
  int saved_errno = errno;
  if (mp_read_control ("arenas.create", &cold_arena, sizeof cold_arena)
      && mp_control_arena (cold_arena, "extent_hooks", NULL,
                           &(extent_hooks_t *){ &hooks },
                           sizeof (extent_hooks_t *)))
    {
      mp_control_arena (cold_arena, "retain_grow_limit", NULL,
                        &(size_t){ MAX_GROWTH_BYTES }, sizeof (size_t));
      arena_flags = MALLOCX_ARENA (cold_arena) | MALLOCX_TCACHE_NONE;
    }
  errno = saved_errno;
}

/* Note that the arena got BYTES back from this thread, or handed out -BYTES.
   jemalloc purges an arena only while that arena is in use, and the cold one
   may never be used again.  So purge for as long as the heap keeps shrinking.
   A heap that frees and allocates alike keeps its pages.  */

static void
note_shrinkage (ptrdiff_t bytes)
{
  static MP_THREAD_LOCAL ptrdiff_t unreported;
  unreported += bytes;
  if (unreported <= MAX_UNREPORTED_BYTES
      && unreported >= -MAX_UNREPORTED_BYTES)
    return;
  /* A lost update only moves the next purge a little.  */
  static _Atomic ptrdiff_t shrinkage;
  ptrdiff_t total
      = atomic_load_explicit (&shrinkage, memory_order_relaxed) + unreported;
  unreported = 0;
  atomic_store_explicit (&shrinkage,
                         total < 0                     ? 0
                         : total > MAX_SHRINKAGE_BYTES ? MAX_SHRINKAGE_BYTES
                                                       : total,
                         memory_order_relaxed);
  ssize_t decay_ms;
  if (total > MAX_SHRINKAGE_BYTES
      && mp_control_arena (cold_arena, "dirty_decay_ms", &decay_ms, NULL,
                           sizeof decay_ms)
      && decay_ms >= 0)
    mp_purge_cold_arena ();
}

void *
mp_cold_allocate (size_t size, int flags)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (MP_UNLIKELY (!arena_flags))
    pthread_once (&once, create_arena);
  int cold = arena_flags;
  void *ptr = cold ? mp_jemalloc.mallocx (size, cold | flags) : NULL;
  if (ptr)
    note_shrinkage (-nallocx (size, flags));
  return ptr;
}

void *
mp_cold_reallocate (void *ptr, size_t size, int flags)
{
  size_t old_size = mp_jemalloc.sallocx (ptr, 0);
  ptr = mp_jemalloc.rallocx (ptr, size, arena_flags | flags);
  if (ptr)
    note_shrinkage (old_size - nallocx (size, flags));
  return ptr;
}

void
mp_cold_release (void *ptr)
{
  int saved_errno = errno;
  size_t size = mp_jemalloc.sallocx (ptr, 0);
  mp_jemalloc.dallocx (ptr, MALLOCX_TCACHE_NONE);
  note_shrinkage (size);
  errno = saved_errno;
}

void
mp_purge_cold_arena (void)
{
  if (arena_flags)
    mp_control_arena (cold_arena, "purge", NULL, NULL, 0);
}

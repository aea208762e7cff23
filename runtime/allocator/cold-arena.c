/* SPDX-License-Identifier: MIT */
/* cold-arena.c -- the arena of cold allocations, and its pages.

   The arena grows by mappings of a few megabytes, and a larger allocation gets
   a mapping of its own.  A mapping that is freed as a whole is unmapped.  Of
   any other only the pages are returned, so that the number of mappings stays
   far below the kernel's limit.  */
#include "runtime/allocator/cold-arena.h"
#include "runtime/allocator/heap-map.h"
#include "runtime/allocator/jemalloc/control.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum
{
  /* The most that the arena maps ahead of its need.  */
  MAX_GROWTH_BYTES = 4 << 20,
  /* How far the heap may shrink before its free pages are purged.  */
  MAX_SHRINKAGE_BYTES = 8 << 20
};

static unsigned cold_arena;
static int arena_flag;

/* Bind the SIZE bytes at START to the chosen NUMA node, or say why not.  */

static void
bind_to_node (void *start, size_t size)
{
  enum
  {
    WORD_BITS = sizeof (unsigned long) * CHAR_BIT
  };
  static atomic_flag warned = ATOMIC_FLAG_INIT;
  unsigned long nodes[MP_MAX_NODES / WORD_BITS] = { 0 };
  nodes[mp_options.node / WORD_BITS] = 1UL << mp_options.node % WORD_BITS;
  if (syscall (SYS_mbind, start, size, MPOL_BIND, nodes, MP_MAX_NODES + 1, 0)
      && !atomic_flag_test_and_set (&warned))
    mp_message (
        "MEMPROF_ALLOC_OPTIONS: ignoring node: ", strerrordesc_np (errno),
        "; name a node that has memory, as "
        "/sys/devices/system/node/has_memory lists them",
        NULL);
}

/* Return whether SIZE is more than the machine's RAM and swap.  Such a mapping
   may succeed, but the map's entries for it could exhaust memory.  */

static bool
exceeds_memory (size_t size)
{
  struct sysinfo system;
  return size > MAX_GROWTH_BYTES && !sysinfo (&system)
         && size / system.mem_unit > system.totalram + system.totalswap;
}

/* Map SIZE bytes at ALIGNMENT for the cold heap, and return them or NULL.  One
   more page follows them, which stays out of the heap map and so shows where
   the mapping ends.  */

static void *
map_pages (size_t size, size_t alignment)
{
  size_t kept = size + getpagesize ();
  void *start = mp_map_aligned (kept, alignment);
  if (!start)
    return NULL;
  if (!mp_set_heap (start, size, MP_COLD_HEAP))
    {
      munmap (start, kept);
      return NULL;
    }
  madvise (start, kept, MADV_NOHUGEPAGE);
  if (mp_options.node != MP_ANY_NODE)
    bind_to_node (start, kept);
  return start;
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
  void *extent = map_pages (size, alignment);
  errno = saved_errno;
  if (extent)
    *zero = *commit = true;
  return extent;
}

static bool
unmap_extent (extent_hooks_t *hooks, void *extent, size_t size, bool committed,
              unsigned arena)
{
  (void) hooks, (void) committed, (void) arena;
  char *start = extent;
  if (mp_is_cold (start - 1) || mp_is_cold (start + size))
    return true;
  mp_set_heap (start, size, MP_DEFAULT_HEAP);
  if (!munmap (start, size + getpagesize ()))
    return false;
  mp_set_heap (start, size, MP_COLD_HEAP);
  return true;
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

static bool
merge_extents (extent_hooks_t *hooks, void *first, size_t first_size,
               void *second, size_t second_size, bool committed,
               unsigned arena)
{
  (void) hooks, (void) first, (void) first_size, (void) second,
      (void) second_size, (void) committed, (void) arena;
  return false;
}

/* Create the cold arena.  It gets its hooks afterwards, so that its
   metadata stays out of the cold heap.  */

static void
create_arena (void)
{
  static extent_hooks_t hooks = { .alloc = allocate_extent,
                                  .dalloc = unmap_extent,
                                  .purge_forced = purge_extent,
                                  .split = split_extent,
                                  .merge = merge_extents };
  int saved_errno = errno;
  if (mp_read_control ("arenas.create", &cold_arena, sizeof cold_arena)
      && mp_control_arena (cold_arena, "extent_hooks", NULL,
                           &(extent_hooks_t *){ &hooks },
                           sizeof (extent_hooks_t *)))
    {
      mp_control_arena (cold_arena, "retain_grow_limit", NULL,
                        &(size_t){ MAX_GROWTH_BYTES }, sizeof (size_t));
      arena_flag = MALLOCX_ARENA (cold_arena);
    }
  errno = saved_errno;
}

int
mp_cold_arena (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, create_arena);
  return arena_flag;
}

/* jemalloc purges an arena only while that arena is in use, and the cold one
   may never be used again.  So purge for as long as the heap keeps shrinking.
   A heap that frees and allocates alike keeps its pages.  */

void
mp_note_cold_shrinkage (ptrdiff_t bytes)
{
  /* A lost update only moves the next purge a little.  */
  static _Atomic ptrdiff_t shrinkage;
  ptrdiff_t total
      = atomic_load_explicit (&shrinkage, memory_order_relaxed) + bytes;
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
    mp_control_arena (cold_arena, "purge", NULL, NULL, 0);
}

/* Give the advice for the SIZE bytes at START.  It does no harm if they have
   just been unmapped, or reused.  */

static void
advise (void *start, size_t size)
{
  static bool warned;
  uintptr_t lead = (uintptr_t) start % getpagesize ();
  if (madvise ((char *) start - lead, size + lead,
               mp_options.advice == MP_ADVISE_COLD ? MADV_COLD : MADV_PAGEOUT)
      && errno != ENOMEM && !warned)
    {
      mp_message ("MEMPROF_ALLOC_OPTIONS: the kernel refuses advise: ",
                  strerrordesc_np (errno),
                  "; it needs Linux 5.4 and memory that is not locked", NULL);
      warned = true;
    }
}

void
mp_advise_cold_heap (void)
{
  mp_visit_heap (MP_COLD_HEAP, advise);
}

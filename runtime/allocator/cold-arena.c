/* SPDX-License-Identifier: MIT */
/* cold-arena.c -- the arena of cold allocations, and its range of
   addresses.  */
#include "runtime/allocator/cold-arena.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/thp.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The range costs nothing but addresses until it is used.  */
#define MAX_RANGE_BYTES ((size_t) 1 << 42)
#define MIN_RANGE_BYTES ((size_t) 1 << 22)

/* If address space is limited, the range takes at most the limit divided by
   this.  */
enum
{
  LIMIT_DIVISOR = 8
};

struct mp_range mp_cold_range;

/* How much of the range jemalloc has taken.  It never gives any back.  */
static _Atomic size_t used_bytes;

static int arena_flag;

/* The extent hooks.  jemalloc's manual describes their parameters.  */

static void *
allocate_extent (extent_hooks_t *hooks, void *wanted, size_t size,
                 size_t alignment, bool *zero, bool *commit, unsigned arena)
{
  (void) hooks, (void) arena;
  uintptr_t start = mp_cold_range.start;
  size_t before = used_bytes;
  size_t offset;
  do
    {
      offset = ((start + before + alignment - 1) & -alignment) - start;
      if (offset > mp_cold_range.size || size > mp_cold_range.size - offset
          || (wanted && (uintptr_t) wanted != start + offset))
        return NULL;
    }
  while (!atomic_compare_exchange_weak (&used_bytes, &before, offset + size));

  if (mprotect ((void *) (start + offset), size, PROT_READ | PROT_WRITE))
    {
      size_t end = offset + size;
      atomic_compare_exchange_strong (&used_bytes, &end, before);
      return NULL;
    }
  *zero = *commit = true;
  return (void *) (start + offset);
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

/* Bind the SIZE bytes at RANGE to the chosen NUMA node, or say why not.  */

static void
bind_to_node (void *range, size_t size)
{
  enum
  {
    WORD_BITS = sizeof (unsigned long) * CHAR_BIT
  };
  unsigned long nodes[MP_MAX_NODES / WORD_BITS] = { 0 };
  nodes[mp_options.node / WORD_BITS] = 1UL << mp_options.node % WORD_BITS;
  if (syscall (SYS_mbind, range, size, MPOL_BIND, nodes, MP_MAX_NODES + 1, 0))
    mp_message (
        "MEMPROF_ALLOC_OPTIONS: ignoring node: ", strerrordesc_np (errno),
        "; name a node that has memory, as "
        "/sys/devices/system/node/has_memory lists them",
        NULL);
}

/* Reserve the cold range.  Return whether there is one.  */

static bool
reserve_range (void)
{
  struct rlimit limit = { RLIM_INFINITY, RLIM_INFINITY };
  getrlimit (RLIMIT_AS, &limit);
  for (size_t size = MAX_RANGE_BYTES; size >= MIN_RANGE_BYTES; size /= 2)
    {
      /* Without MAP_NORESERVE, an absurd request fails as it does in
         glibc.  */
      void *range = size > limit.rlim_cur / LIMIT_DIVISOR
                        ? MAP_FAILED
                        : mmap (NULL, size, PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (range == MAP_FAILED)
        continue;
      mp_cold_range.page_bins = mp_alloc_pages (size / MP_PAGE_BYTES);
      if (!mp_cold_range.page_bins)
        {
          munmap (range, size);
          continue;
        }
      madvise (range, size, MADV_NOHUGEPAGE);
      if (mp_options.node != MP_ANY_NODE)
        bind_to_node (range, size);
      mp_cold_range.start = (uintptr_t) range;
      mp_cold_range.size = size;
      return true;
    }
  return false;
}

/* Create the cold arena.  It gets its hooks afterwards, so that its metadata
   stays out of the cold range.  */

static void
create_arena (void)
{
  static extent_hooks_t hooks = { .alloc = allocate_extent,
                                  .purge_forced = purge_extent,
                                  .split = split_extent,
                                  .merge = merge_extents };
  int saved_errno = errno;
  unsigned arena;
  size_t size = sizeof arena;
  if (reserve_range () && !mallctl ("arenas.create", &arena, &size, NULL, 0)
      && mp_set_hooks (arena, &hooks))
    arena_flag = MALLOCX_ARENA (arena);
  errno = saved_errno;
}

int
mp_cold_arena (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, create_arena);
  return arena_flag;
}

void
mp_advise_cold_heap (void)
{
  static bool warned;
  if (used_bytes
      && madvise ((void *) mp_cold_range.start, used_bytes,
                  mp_options.advice == MP_ADVISE_COLD ? MADV_COLD
                                                      : MADV_PAGEOUT)
      && !warned)
    {
      mp_message ("MEMPROF_ALLOC_OPTIONS: the kernel refuses advise: ",
                  strerrordesc_np (errno),
                  "; it needs Linux 5.4 and memory that is not locked", NULL);
      warned = true;
    }
}

/* SPDX-License-Identifier: MIT */
/* thp.c -- put the notcold heap on transparent huge pages once it is large.
   jemalloc's own thp:always costs a small program megabytes for each thread.
   Here an arena's first extents stay on small pages, so that a partly used
   huge page wastes only a small share of the arena.  */
#include "runtime/allocator/thp.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/format.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* jemalloc has no more arenas than this.  */
enum
{
  MAX_ARENAS = 4096
};

/* How much an arena takes before it gets huge pages.  */
#define SMALL_ARENA_BYTES ((size_t) 8 << 20)

static extent_hooks_t *default_hooks;
static extent_hooks_t thp_hooks;
static _Atomic size_t arena_bytes[MAX_ARENAS];
static _Atomic bool hooks_installed[MAX_ARENAS];

/* Write to NAME the name of ARENA's extent hooks for mallctl.  */

static void
name_hooks (struct mp_text *name, unsigned arena)
{
  mp_append (name, "arena.");
  mp_append_number (name, arena);
  mp_append (name, ".extent_hooks");
}

bool
mp_set_hooks (unsigned arena, extent_hooks_t *hooks)
{
  char buffer[64];
  name_hooks (&(struct mp_text){ .data = buffer, .size = sizeof buffer },
              arena);
  return !mallctl (buffer, NULL, NULL, &hooks, sizeof (extent_hooks_t *));
}

/* The hook that allocates an extent.  jemalloc's manual describes it.  */

static void *
allocate_extent (extent_hooks_t *hooks, void *wanted, size_t size,
                 size_t alignment, bool *zero, bool *commit, unsigned arena)
{
  (void) hooks;
  void *extent = default_hooks->alloc (default_hooks, wanted, size, alignment,
                                       zero, commit, arena);
  int saved_errno = errno;
  if (extent
      && (atomic_fetch_add (&arena_bytes[arena], size) + size
              > SMALL_ARENA_BYTES
          || mp_options.huge_pages == MP_HUGE_ALWAYS))
    madvise (extent, size, MADV_HUGEPAGE);
  errno = saved_errno;
  return extent;
}

/* Install our hooks in ARENA, unless it has them.  */

static void
install_hooks (unsigned arena)
{
  if (default_hooks && arena < MAX_ARENAS
      && !atomic_exchange (&hooks_installed[arena], true))
    mp_set_hooks (arena, &thp_hooks);
}

/* Derive our hooks from jemalloc's, and install them in its arena for oversize
   allocations.  That arena exists only after such a request, so make one.  */

static void
prepare_hooks (void)
{
  size_t size = sizeof (extent_hooks_t *);
  if (mallctl ("arena.0.extent_hooks", &default_hooks, &size, NULL, 0))
    return;
  thp_hooks = *default_hooks;
  thp_hooks.alloc = allocate_extent;

  size_t oversize = 0;
  size = sizeof oversize;
  mallctl ("opt.oversize_threshold", &oversize, &size, NULL, 0);
  void *ptr = oversize ? mallocx (oversize, 0) : NULL;
  unsigned arena;
  size = sizeof arena;
  if (ptr && !mallctl ("arenas.lookup", &arena, &size, &ptr, sizeof ptr))
    install_hooks (arena);
  if (ptr)
    dallocx (ptr, 0);
}

void
mp_install_thp_hooks (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (mp_options.huge_pages == MP_HUGE_NEVER)
    return;
  pthread_once (&once, prepare_hooks);
  unsigned arena;
  size_t size = sizeof arena;
  if (!mallctl ("thread.arena", &arena, &size, NULL, 0))
    install_hooks (arena);
}

/* SPDX-License-Identifier: MIT */
/* thp.c -- put the default heap on transparent huge pages, where they waste
   little.

   One store makes a whole huge page resident, so a buffer that is only partly
   used would take far more RAM than on small pages.  Nothing tells in advance
   how a program will use its memory, so huge_pages=auto goes by how it has
   just done so.  Now and then one frame, which is the aligned range of a huge
   page, stays on small pages as a sample.  If most of it is resident when the
   next sample is due, the frames in between get huge pages.

   To see memory as an arena starts to use it, these hooks tell jemalloc that
   new and purged extents are uncommitted.  jemalloc calls the hooks that
   allocate and commit under a lock of the arena, which protects our state.  */
#include "runtime/allocator/jemalloc/thp.h"
#include "runtime/allocator/jemalloc/control.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum
{
  /* jemalloc has no more arenas than this.  */
  MAX_ARENAS = 4096,
  /* An arena's mappings grow exponentially, so it has no more than this.  */
  MAX_MAPPINGS = 200,
  /* The most frames that get huge pages between two samples, unless they all
     belong to one allocation.  */
  MAX_CREDIT = 8
};

/* What we know of one arena.  */
struct arena_state
{
  /* The frame that is the current sample, or 0.  */
  uintptr_t sample;
  /* How many frames the arena has started since a sample was last sparse.  */
  size_t dense_frames;
  /* How many more get huge pages before the next sample.  */
  size_t credit;
  /* Its mappings.  Advice must not reach beyond them.  */
  size_t mapping_count;
  struct
  {
    uintptr_t start, end;
  } mappings[MAX_MAPPINGS];
};

static struct arena_state *_Atomic states[MAX_ARENAS];

static extent_hooks_t *default_hooks;
static extent_hooks_t thp_hooks;
static size_t frame_bytes;

/* Whether jemalloc leaves all its memory committed, as it does unless the
   kernel's overcommit mode is strict.  */
static _Atomic bool overcommits;

/* Return whether at least three quarters of FRAME are resident.  */

static bool
is_dense (uintptr_t frame)
{
  unsigned char resident[512];
  size_t step = sizeof resident * getpagesize ();
  size_t count = 0;
  for (size_t offset = 0; offset < frame_bytes; offset += step)
    {
      if (mincore ((void *) (frame + offset), step, resident))
        return false;
      for (size_t i = 0; i < sizeof resident; i++)
        count += resident[i] & 1;
    }
  return count * getpagesize () >= frame_bytes / 4 * 3;
}

/* Give ADVICE for the COUNT frames from FIRST on.  */

static void
advise (uintptr_t first, size_t count, int advice)
{
  if (count)
    madvise ((void *) first, count * frame_bytes, advice);
}

/* Choose the pages of the COUNT frames from FIRST on, which the arena with
   STATE starts to use for one allocation or slab.  */

static void
start_frames (struct arena_state *state, uintptr_t first, size_t count)
{
  if (count == 1 && state->credit)
    {
      state->credit--;
      advise (first, 1, MADV_HUGEPAGE);
    }
  else
    {
      if (state->sample && is_dense (state->sample))
        advise (state->sample, 1, MADV_HUGEPAGE);
      else
        state->dense_frames = 0;
      /* Risk no more than a share of what has been dense.  A growing array
         doubles, so one allocation may take more.  */
      state->credit = state->dense_frames / 2 < MAX_CREDIT
                          ? state->dense_frames / 2
                          : MAX_CREDIT;
      size_t huge = count - 1 <= 2 * state->dense_frames ? count - 1 : 0;
      /* The sample comes first, where a partly used buffer has its data.  */
      state->sample = first;
      advise (first, count - huge, MADV_NOHUGEPAGE);
      advise (first + frame_bytes, huge, MADV_HUGEPAGE);
    }
  state->dense_frames += count;
}

/* Choose the pages of the frames that start from START to END, which the arena
   with STATE starts to use.  */

static void
start_range (struct arena_state *state, uintptr_t start, uintptr_t end)
{
  uintptr_t first = (start + frame_bytes - 1) & -frame_bytes;
  for (size_t i = 0; first < end && i < state->mapping_count; i++)
    if (state->mappings[i].start <= first
        && first + frame_bytes <= state->mappings[i].end)
      {
        uintptr_t last = state->mappings[i].end - frame_bytes;
        if (last >= end)
          last = end - 1;
        start_frames (state, first, (last - first) / frame_bytes + 1);
        return;
      }
}

/* The extent hooks.  jemalloc's manual describes their parameters.  A program
   may copy them to an arena of its own, which has no state.  */

static void *
allocate_huge_extent (extent_hooks_t *hooks, void *wanted, size_t size,
                      size_t alignment, bool *zero, bool *commit,
                      unsigned arena)
{
  (void) hooks;
  void *extent = default_hooks->alloc (default_hooks, wanted, size, alignment,
                                       zero, commit, arena);
  int saved_errno = errno;
  if (extent)
    madvise (extent, size, MADV_HUGEPAGE);
  errno = saved_errno;
  return extent;
}

static void *
allocate_extent (extent_hooks_t *hooks, void *wanted, size_t size,
                 size_t alignment, bool *zero, bool *commit, unsigned arena)
{
  (void) hooks;
  /* jemalloc asks for uncommitted memory only when an arena grows.  */
  struct arena_state *state = *commit ? NULL : states[arena];
  char *extent = default_hooks->alloc (
      default_hooks, wanted, size,
      state && alignment < frame_bytes && size >= frame_bytes ? frame_bytes
                                                              : alignment,
      zero, commit, arena);
  if (!extent || !state)
    return extent;
  if (*commit)
    overcommits = true;
  *commit = false;
  if (state->mapping_count < MAX_MAPPINGS)
    {
      state->mappings[state->mapping_count].start = (uintptr_t) extent;
      state->mappings[state->mapping_count++].end = (uintptr_t) extent + size;
    }
  return extent;
}

static bool
commit_extent (extent_hooks_t *hooks, void *extent, size_t size, size_t offset,
               size_t length, unsigned arena)
{
  (void) hooks;
  if (!overcommits
      && default_hooks->commit (default_hooks, extent, size, offset, length,
                                arena))
    return true;
  int saved_errno = errno;
  uintptr_t start = (uintptr_t) extent + offset;
  if (states[arena])
    start_range (states[arena], start, start + length);
  errno = saved_errno;
  return false;
}

/* The hooks that give memory back preserve errno, since free must.  Doing so
   here lets our free jump to jemalloc's.  */

/* Do as HOOK with the other arguments.  */

static bool
shrink_quietly (extent_purge_t *hook, void *extent, size_t size, size_t offset,
                size_t length, unsigned arena)
{
  int saved_errno = errno;
  bool failed
      = !hook || hook (default_hooks, extent, size, offset, length, arena);
  errno = saved_errno;
  return failed;
}

static bool
decommit_extent (extent_hooks_t *hooks, void *extent, size_t size,
                 size_t offset, size_t length, unsigned arena)
{
  (void) hooks;
  return shrink_quietly (overcommits && states[arena]
                             ? default_hooks->purge_forced
                             : default_hooks->decommit,
                         extent, size, offset, length, arena);
}

static bool
purge_lazily (extent_hooks_t *hooks, void *extent, size_t size, size_t offset,
              size_t length, unsigned arena)
{
  (void) hooks;
  return shrink_quietly (default_hooks->purge_lazy, extent, size, offset,
                         length, arena);
}

static bool
purge_at_once (extent_hooks_t *hooks, void *extent, size_t size, size_t offset,
               size_t length, unsigned arena)
{
  (void) hooks;
  return shrink_quietly (default_hooks->purge_forced, extent, size, offset,
                         length, arena);
}

/* Return whether jemalloc's own option thp has VALUE.  */

static bool
jemalloc_thp_is (const char *value)
{
  const char *mode;
  return mp_read_control ("opt.thp", &mode, sizeof mode)
         && !strcmp (mode, value);
}

enum mp_huge_pages
mp_huge_page_policy (void)
{
  if (jemalloc_thp_is ("never"))
    return MP_HUGE_NEVER;
  return jemalloc_thp_is ("always") && mp_options.huge_pages == MP_HUGE_AUTO
             ? MP_HUGE_ALWAYS
             : (enum mp_huge_pages) mp_options.huge_pages;
}

/* Derive our hooks from jemalloc's.  They leave huge pages alone if the user
   has turned those off, or has told jemalloc what to do about them.  */

static void
prepare_hooks (void)
{
  if (!mp_control_arena (0, "extent_hooks", &default_hooks, NULL,
                         sizeof default_hooks))
    return;
  /* A huge page takes the place of one page of page table entries.  */
  frame_bytes = getpagesize () / sizeof (void *) * getpagesize ();
  thp_hooks = *default_hooks;
  /* jemalloc's own hook also allows every merge of mapped memory.  But it
     first initializes a thread that has only freed so far, and that needs a
     lock which the caller holds.  */
  thp_hooks.merge = mp_merge_extents;
  thp_hooks.decommit = decommit_extent;
  thp_hooks.purge_lazy = purge_lazily;
  thp_hooks.purge_forced = purge_at_once;
  if (mp_options.huge_pages == MP_HUGE_NEVER || !jemalloc_thp_is ("default"))
    return;
  if (mp_options.huge_pages == MP_HUGE_ALWAYS)
    thp_hooks.alloc = allocate_huge_extent;
  else
    {
      thp_hooks.alloc = allocate_extent;
      thp_hooks.commit = commit_extent;
    }
}

/* Return whether arenas are to get our hooks.  */

static bool
uses_hooks (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, prepare_hooks);
  return default_hooks;
}

/* Install our hooks in ARENA, unless it has them or the program's.  */

static void
install_hooks (unsigned arena)
{
  extent_hooks_t *hooks;
  if (arena >= MAX_ARENAS || states[arena]
      || !mp_control_arena (arena, "extent_hooks", &hooks, NULL, sizeof hooks)
      || hooks != default_hooks)
    return;
  struct arena_state *state = mp_alloc_pages (sizeof *state);
  struct arena_state *none = NULL;
  hooks = &thp_hooks;
  if (state && atomic_compare_exchange_strong (&states[arena], &none, state))
    mp_control_arena (arena, "extent_hooks", NULL, &hooks, sizeof hooks);
  else
    mp_free_pages (state, sizeof *state);
}

void
mp_install_thp_hooks (void)
{
  unsigned arena;
  if (uses_hooks () && mp_read_control ("thread.arena", &arena, sizeof arena))
    install_hooks (arena);
}

/* Install our hooks in the arena for oversize allocations.  That exists only
   after such a request, so make one.  */

static void
install_oversize_hooks (void)
{
  size_t oversize = 0;
  mp_read_control ("opt.oversize_threshold", &oversize, sizeof oversize);
  void *ptr = oversize ? mp_jemalloc.mallocx (oversize, 0) : NULL;
  if (!ptr)
    return;
  unsigned arena;
  size_t size = sizeof arena;
  if (!mallctl ("arenas.lookup", &arena, &size, &ptr, sizeof ptr))
    install_hooks (arena);
  mp_jemalloc.dallocx (ptr, 0);
}

void
mp_install_oversize_thp_hooks (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (uses_hooks ())
    pthread_once (&once, install_oversize_hooks);
}

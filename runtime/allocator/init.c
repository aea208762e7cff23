/* SPDX-License-Identifier: MIT */
/* init.c -- find out who owns malloc, and start the allocator.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/foreign.h"
#include "runtime/allocator/init.h"
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/reclaim.h"
#include "runtime/allocator/stats/stats-file.h"
#include "runtime/allocator/stats/stats.h"
#include <errno.h>
#include <stdlib.h>

/* This must be defined here.  Nothing else makes a static link take this file,
   with its constructor, from the archive.  */
struct mp_dispatch mp_dispatch;

/* Return whether the program's malloc returns our block unchanged, and its
   free passes that back to us.  Comparing the functions' addresses would not
   tell, since a program may have its own stubs for them.  */
static bool
probe_ownership (void)
{
  void *(*volatile allocate) (size_t) = malloc;
  void (*volatile release) (void *) = free;
  void *ptr = allocate (1);
  const struct mp_span *span = mp_span_at (ptr);
  _Atomic uint8_t *state;
  bool ours = span && mp_is_live_block (span, ptr, &state);
  release (ptr);
  return ours && *state == MP_BLOCK_FREE;
}

/* Start the cold heap, and choose which hints are obeyed.  */
static void
start_heaps (void)
{
  /* Even a small heap must keep the rest of its huge page.  */
  if (mp_options.huge_pages == MP_HUGE_ALWAYS && !mp_trim_threshold)
    mp_trim_threshold = (size_t) 2 * MP_HUGE_PAGE_BYTES;
  if (mp_options.hints)
    mp_start_regions ();
  mp_choose_stats_file ();
  mp_choose_reclaim ();
  if (mp_uses_cold_files)
    mp_cold_page_heaps |= 1U << MP_MOSTLY_IDLE_HEAP;
  uint32_t pools = (1U << MP_HEAPS) - (1U << MP_FIRST_POOL);
  if (mp_options.hints)
    mp_dispatch.obeyed_heaps
        = mp_cold_page_heaps | (mp_options.pools ? pools : 0);
  if (mp_uses_cold_files && mp_options.all_in_files)
    mp_dispatch.unhinted_heap = MP_COLD_HEAP;
}

/* Open the fast path of malloc, for the hints that need no more.  */
static void
choose_bins (void)
{
  for (unsigned hint = 0; hint <= MP_NO_HINT; hint++)
    {
      enum mp_heap heap = mp_serving_heap (1, 1, hint);
      bool slow = mp_options.stats
                  || (heap == MP_DEFAULT_HEAP && mp_jemalloc_is_default);
      for (unsigned flags = 0; flags < MP_COUNT_OF (mp_dispatch.keys);
           flags += MP_HINT_VALUES)
        mp_dispatch.keys[flags | hint] = mp_bin_key (
            slow ? MP_METADATA_BINS
                 : mp_first_bin (heap)
                       + mp_small_class (1, flags & MP_HINT_ALIGN_8));
    }
}

/* Start the allocator, before the constructors of a static link's program.  */
static __attribute__ ((constructor (101))) void
start (void)
{
  int saved_errno = errno;
  mp_register_fork_handlers ();
  mp_dispatch.owns_malloc = probe_ownership ();
  mp_read_allocator_options ();
  if (mp_dispatch.owns_malloc)
    {
      mp_choose_default_heap ();
      start_heaps ();
      mp_find_direct_functions ();
    }
  else
    mp_note_ignore_reason (MP_MALLOC_REPLACED);
  choose_bins ();
  mp_start_thread_caches ();
  mp_dispatch.initialized = true;
  mp_start_reclaim_thread ();
  mp_clear_stats ();
  errno = saved_errno;
}

/* Print the statistics at exit, if they were asked for.  */
static __attribute__ ((destructor (101))) void
finish (void)
{
  mp_write_stats_file ();
  if (!mp_options.stats)
    return;
  mp_print_stats ();
  mp_print_reclaim_stats ();
}

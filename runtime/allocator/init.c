/* SPDX-License-Identifier: MIT */
/* init.c -- find out who owns malloc, and start the allocator.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/direct/forward.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/allocator/reclaim.h"
#include "runtime/allocator/jemalloc/thp.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/override-new.h"
#include "runtime/allocator/pools/segments.h"
#include "runtime/allocator/stats.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* This must be defined here.  Nothing else makes a static link take this file,
   with its constructor, from the archive.  */
struct mp_dispatch mp_dispatch = { .free = mp_default_release };

/* The pointers that our malloc returned and our free received in the
   probe.  */
static void *volatile probed_malloc, *volatile probed_free;

/* Do as malloc with SIZE, and as free with PTR, and record the pointer.  */

static void *
probing_malloc (size_t size)
{
  return probed_malloc = mp_jemalloc.mallocx (size, 0);
}

static void
probing_free (void *ptr)
{
  probed_free = ptr;
  mp_default_release (ptr);
}

/* Return whether the program's malloc returns our pointer unchanged, and its
   free passes that back to us.  Comparing the functions' addresses would not
   tell, since a program may have its own stubs for them.  */

static bool
probe_ownership (void)
{
  void *(*volatile allocate) (size_t) = malloc;
  void (*volatile release) (void *) = free;
  mp_dispatch.malloc = probing_malloc;
  mp_fast_path_limit = SIZE_MAX;
  void *ptr = allocate (1);
  mp_fast_path_limit = 0;
  mp_dispatch.malloc = NULL;
  bool ours = ptr && ptr == probed_malloc;

  mp_dispatch.free = probing_free;
  uintptr_t address = (uintptr_t) ptr;
  release (ptr);
  mp_dispatch.free = mp_default_release;
  return ours && address == (uintptr_t) probed_free;
}

/* Give a forked child its own statistics and timer.  */

static void
start_child (void)
{
  mp_clear_stats ();
  mp_start_reclaim_thread ();
}

/* Start the cold heap and the pools, and choose which hints they obey.  */

static void
start_heaps (void)
{
  mp_segment_huge_pages = mp_huge_page_policy ();
  if (*mp_options.cold_dir)
    mp_start_regions (mp_options.cold_dir, MP_CHUNK_BYTES);
  mp_choose_reclaim ();
  uint32_t cold = 1U << MP_COLD_HEAP;
  if (mp_uses_cold_files)
    cold |= 1U << MP_MOSTLY_IDLE_HEAP;
  uint32_t pools = (1U << MP_HEAPS) - (1U << MP_FIRST_POOL);
  mp_dispatch.arena_heaps = cold;
  if (mp_start_pools ())
    mp_dispatch.chunk_heaps = mp_options.pools ? cold | pools : cold;
}

/* Start the allocator, before the constructors of a static link's program.  */

static __attribute__ ((constructor (101))) void
start (void)
{
  int saved_errno = errno;
  bool owns_malloc = probe_ownership ();
  if (owns_malloc)
    mp_find_jemalloc ();
  if (owns_malloc && mp_jemalloc.malloc && mp_jemalloc.free)
    {
      mp_dispatch.malloc = mp_jemalloc.malloc;
      mp_dispatch.free = mp_jemalloc.free;
    }
#ifndef MP_STATIC_LINK
  mp_find_operators ();
  mp_dispatch.standard_operators = owns_malloc && mp_operators_are_standard ();
#endif
  mp_read_allocator_options ();
  if (owns_malloc)
    {
      start_heaps ();
      mp_find_direct_functions ();
    }
  else
    mp_note_ignore_reason (MP_MALLOC_REPLACED);
  mp_dispatch.owns_malloc = owns_malloc;
  mp_dispatch.initialized = true;
  pthread_atfork (NULL, NULL, start_child);
  start_child ();
  errno = saved_errno;
}

/* Print the statistics at exit, if they were asked for.  */

static __attribute__ ((destructor (101))) void
finish (void)
{
  if (!mp_options.stats)
    return;
  mp_print_stats ();
  mp_print_reclaim_stats ();
}

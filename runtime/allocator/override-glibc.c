/* SPDX-License-Identifier: MIT */
/* override-glibc.c -- the functions of <malloc.h> that tune the heap or report
   on it.  glibc's own would work on a heap that nothing uses, and a static
   link could not have them beside jemalloc's malloc.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/foreign.h"
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/heap/retention.h"
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include <errno.h>
#include <malloc.h>
#include <stdio.h>

/* These are weak, since a static link may have the program's own too.  */
#define REPLACEMENT MP_EXPORT __attribute__ ((weak))

/* If the program's malloc is not ours, return what the next definition of NAME
   does with ARGUMENTS.  That malloc may well be a wrapper of glibc's.  But one
   that calls __libc_malloc has used our heap.  */
#ifdef MP_STATIC_LINK
#define DEFER_TO_OWNER(name, arguments) ((void) 0)
#else
#define DEFER_TO_OWNER(name, arguments)                                       \
  do                                                                          \
    if (mp_dispatch.initialized && !mp_dispatch.owns_malloc                   \
        && !mp_arena_count ())                                                \
      return MP_NEXT (name) arguments;                                        \
  while (0)
#endif

/* mallinfo is deprecated, but programs still call it.  */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* Return jemalloc's totals, or zeros.  */
static struct mallinfo2
jemalloc_totals (void)
{
  mp_refresh_jemalloc_stats ();
  return (struct mallinfo2){ .arena = mp_ask_jemalloc ("stats.mapped", true),
                             .uordblks
                             = mp_ask_jemalloc ("stats.allocated", true) };
}

/* Return the totals of all heaps.  Their memory all comes from mmap, so none
   of it is counted apart as such.  */
static struct mallinfo2
heap_totals (void)
{
  struct mallinfo2 sums = jemalloc_totals ();
  struct mp_heap_totals ours = mp_heap_totals ();
  sums.keepcost = ours.dirty;
  sums.arena += ours.dirty;
  for (enum mp_heap heap = 0; heap < MP_HEAPS; heap++)
    {
      sums.arena += ours.used[heap];
      sums.uordblks += ours.live[heap];
    }
  sums.fordblks = sums.arena - sums.uordblks;
  return sums;
}

REPLACEMENT int
malloc_trim (size_t pad)
{
  DEFER_TO_OWNER (malloc_trim, (pad));
  (void) pad;
  int saved_errno = errno;
  size_t before = jemalloc_totals ().arena;
  mp_ask_jemalloc ("thread.tcache.flush", false);
  /* That index stands for all arenas.  */
  mp_ask_jemalloc ("arena.4096.purge", false);
  mp_flush_thread_caches ();
  bool released = mp_trim_arenas () || jemalloc_totals ().arena < before;
  errno = saved_errno;
  return released;
}

/* The other parameters tune what we do not have.  glibc also accepts those
   that it does not know.  */
REPLACEMENT int
mallopt (int parameter, int value)
{
  DEFER_TO_OWNER (mallopt, (parameter, value));
  if (parameter == M_TRIM_THRESHOLD)
    mp_trim_threshold = value < 0 ? MP_NEVER_TRIM : (size_t) value;
  return 1;
}

REPLACEMENT struct mallinfo2
mallinfo2 (void)
{
  DEFER_TO_OWNER (mallinfo2, ());
  return heap_totals ();
}

REPLACEMENT struct mallinfo
mallinfo (void)
{
  DEFER_TO_OWNER (mallinfo, ());
  struct mallinfo2 totals = heap_totals ();
  return (struct mallinfo){ .arena = (int) totals.arena,
                            .uordblks = (int) totals.uordblks,
                            .fordblks = (int) totals.fordblks,
                            .keepcost = (int) totals.keepcost };
}

/* The next two print the totals that glibc's end with.  */

REPLACEMENT void
malloc_stats (void)
{
  DEFER_TO_OWNER (malloc_stats, ());
  struct mallinfo2 totals = heap_totals ();
  fprintf (stderr,
           "Total (incl. mmap):\n"
           "system bytes     = %10zu\n"
           "in use bytes     = %10zu\n",
           totals.arena, totals.uordblks);
}

REPLACEMENT int
malloc_info (int options, FILE *stream)
{
  DEFER_TO_OWNER (malloc_info, (options, stream));
  if (options)
    return EINVAL;
  struct mallinfo2 totals = heap_totals ();
  fprintf (stream,
           "<malloc version=\"1\">\n"
           "<total type=\"rest\" count=\"0\" size=\"%zu\"/>\n"
           "<system type=\"current\" size=\"%zu\"/>\n"
           "</malloc>\n",
           totals.fordblks, totals.arena);
  return 0;
}

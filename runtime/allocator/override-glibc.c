/* SPDX-License-Identifier: MIT */
/* override-glibc.c -- the functions of <malloc.h> that tune the heap or report
   on it.  glibc's own would work on a heap that nothing uses, and a static
   link could not have them beside jemalloc's malloc.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/jemalloc/control.h"
#include "runtime/allocator/pools/segments.h"
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <malloc.h>
#include <stdio.h>

/* These are weak, since a static link may have the program's own too.  */
#define REPLACEMENT MP_EXPORT __attribute__ ((weak))

/* If the program's malloc is not ours, return what the next definition of NAME
   does with ARGUMENTS.  That malloc may well be a wrapper of glibc's.  */
#ifdef MP_STATIC_LINK
#define DEFER_TO_OWNER(name, arguments) ((void) 0)
#else
#define DEFER_TO_OWNER(name, arguments)                                       \
  do                                                                          \
    if (mp_dispatch.initialized && !mp_dispatch.owns_malloc)                  \
      return MP_NEXT (name) arguments;                                        \
  while (0)
#endif

/* mallinfo is deprecated, but programs still call it.  */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* Return jemalloc's statistic NAME, or 0 if it keeps none.  */

static size_t
statistic (const char *name)
{
  size_t value = 0;
  mp_read_control (name, &value, sizeof value);
  return value;
}

/* Return the totals of all heaps.  Their memory all comes from mmap, so none
   of it is counted apart as such.  The pools count in whole chunks.  */

static struct mallinfo2
heap_totals (void)
{
  uint64_t epoch = 1;
  mallctl ("epoch", NULL, NULL, &epoch, sizeof epoch);
  struct mp_segment_totals pools = mp_segment_totals ();
  size_t used = statistic ("stats.allocated") + pools.taken;
  size_t mapped = statistic ("stats.mapped") + pools.taken + pools.dirty;
  size_t total = mapped > used ? mapped : used;
  return (struct mallinfo2){ .arena = total,
                             .uordblks = used,
                             .fordblks = total - used };
}

REPLACEMENT int
malloc_trim (size_t pad)
{
  DEFER_TO_OWNER (malloc_trim, (pad));
  (void) pad;
  int saved_errno = errno;
  size_t before = heap_totals ().arena;
  mp_flush_thread_heap ();
  mp_purge_segments (MP_BUSY_SEGMENTS);
  mp_purge_segments (MP_COLD_SEGMENTS);
  mallctl ("thread.tcache.flush", NULL, NULL, NULL, 0);
  mp_control_arena (MALLCTL_ARENAS_ALL, "purge", NULL, NULL, 0);
  bool released = heap_totals ().arena < before;
  errno = saved_errno;
  return released;
}

/* The parameters tune what jemalloc does not have.  glibc also accepts those
   that it does not know.  */

REPLACEMENT int
mallopt (int parameter, int value)
{
  DEFER_TO_OWNER (mallopt, (parameter, value));
  (void) parameter, (void) value;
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
                            .fordblks = (int) totals.fordblks };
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

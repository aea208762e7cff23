/* Usage: eviction idle SIZE HINT | read | written | reloaded | unseen | scanned | rewritten | short  */
#include "cold.h"
#include <sys/resource.h>

static struct rusage
usage (void)
{
  struct rusage now;
  getrusage (RUSAGE_THREAD, &now);
  return now;
}

/* Use every 23rd page of DATA, and store to it if WRITE.  That is one in most windows of a
   read fault.  Return how many pages that is.  */
static long
use (struct data data, int write)
{
  long pages = 0;
  for (size_t i = 0; i < data.count; i += 23 * getpagesize () / data.size, pages++)
    {
      volatile unsigned char *byte = data.blocks[i];
      write ? *byte = 1 + i % 251 : *byte;
    }
  return pages;
}

int
main (int argc, char **argv)
{
  if (IS ("idle"))
    {
      struct data busy = fill (MIB, 256, 129), data = fill (12 * MIB, atol (argv[2]), atoi (argv[3]));
      must_leave (data);
      /* One touch brings back one page.  */
      assert (*data.blocks[0] == 1 && percent_in_ram (data) < 3 && percent_in_ram (busy) == 100);
      check (data);
      return 0;
    }
  if (IS ("unseen"))
    {
      /* Evict it before the allocator's thread has looked, as another process may.  */
      struct data data = fill (MIB, MIB, MEMPROF_COLD);
      char *start = (char *) ((uintptr_t) data.blocks[0] & -getpagesize ());
      assert (!msync (start, MIB, MS_SYNC) && !madvise (start, MIB, MADV_PAGEOUT));
      if (!fork ())
        _exit (0);
      reap ();
      /* By the time that this has left, the thread has found the first block absent.  */
      must_leave (fill (MIB, MIB, MEMPROF_COLD));
      if (!fork ())
        check (data), _exit (0);
      reap ();
      must_leave (data);
      return 0;
    }
  struct data data = fill (16 * MIB, 256, MOSTLY_IDLE);
  if (IS ("short"))
    return 0;
  if (IS ("rewritten"))
    {
      if (!fork ())
        _exit (0);
      reap ();
      for (size_t i = 0; i < data.count; i++)
        memset (data.blocks[i], 1 + i % 251, data.size);
      /* By the time that this has left, the stale pages of the older files have too.  */
      must_leave (fill (4 * MIB, 4 * MIB, MEMPROF_COLD));
      assert (percent_in_ram (data) == 100);
      check (data);
      return 0;
    }
  int write = IS ("written");
  if (IS ("reloaded"))
    {
      /* The child brings everything back.  */
      must_leave (data);
      if (!fork ())
        check (data), _exit (0);
      reap ();
    }
  if (IS ("scanned"))
    {
      /* The kernel reads ahead for this, into large folios if it can.  */
      must_leave (data);
      check (data);
    }
  long pages = use (data, write);
  struct rusage start = usage ();
  WAIT_UNTIL ((use (data, write), percent_in_ram (data) < 7));
  struct rusage settled = usage ();
  /* Go on until each page has been watched twice more.  */
  WAIT_UNTIL ((use (data, write), usage ().ru_minflt > settled.ru_minflt + (IS ("reloaded") ? 0 : 2 * pages)));
  struct rusage end = usage ();
  /* The kernel counts a page as output when it becomes dirty.  */
  printf ("%ld %ld %ld\n", pages, end.ru_majflt - start.ru_majflt, (end.ru_oublock - settled.ru_oublock) * 512 / getpagesize ());
  if (!IS ("reloaded"))
    WAIT_UNTIL (percent_in_ram (data) == 0);
  check (data);
}

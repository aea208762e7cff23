/* SPDX-License-Identifier: GPL-3.0-or-later */
/* peak.c -- a heap whose peak, leaks and temporary blocks are known.  The
   argument says how often the last part is repeated.  */

#include <stdlib.h>

#define NOIPA __attribute__ ((noipa))

void *kept[4];

static NOIPA void *
allocate (size_t size)
{
  return calloc (size, 1);
}

static NOIPA void
release (void *block)
{
  free (block);
}

static NOIPA void
work (long rounds)
{
  static volatile long *busy;
  busy = busy ? busy : allocate (64);
  for (long i = 0; i < rounds; i++)
    {
      release (allocate (24));
      for (int j = 0; j < 1000; j++)
        busy[j % 8]++;
    }
}

int
main (int argc, char **argv)
{
  void *early = allocate (3000000);
  work (1000);
  release (early);
  work (1000);
  void *large = allocate (4000000);
  kept[0] = allocate (1000000);
  work (1000);
  release (large);
  kept[1] = allocate (2000000);
  work (argc > 1 ? atol (argv[1]) : 1000);
  return 0;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* plain.c -- a program that knows nothing of us, and waits for its idle heap
   to leave RAM.  */

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum
{
  COUNT = 20000,
  SIZE = 500
};

unsigned char *blocks[COUNT];

static int
count_in_ram (void)
{
  int count = 0;
  for (int i = 0; i < COUNT; i += 10)
    {
      unsigned char flags = 0;
      mincore ((void *) ((uintptr_t) blocks[i] & -getpagesize ()), 1, &flags);
      count += 10 * (flags & 1);
    }
  return count;
}

int
main (void)
{
  for (int i = 0; i < COUNT; i++)
    blocks[i] = memset (malloc (SIZE), i, SIZE);
  for (int waited = 0; count_in_ram () > COUNT / 20; waited++)
    {
      assert (waited < 3000);
      usleep (10000);
    }
  for (int i = 0; i < COUNT; i++)
    assert (blocks[i][SIZE - 1] == (unsigned char) i);
  return 3;
}

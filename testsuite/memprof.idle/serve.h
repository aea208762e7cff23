/* What the programs of this directory share.  */
#include <memprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOIPA __attribute__ ((noipa))

/* Print NAME if BLOCK is in the cold heap.  */
#define SHOW(name, block) (memprof_is_cold ((const void *) (block)) ? printf ("%s ", name) : 0)

enum { REQUESTS = 200000 };

/* Do the busy work of one request, and return a random number.  */
static NOIPA unsigned long
request (void)
{
  static volatile long *buffer;
  static unsigned long state;
  if (!buffer)
    buffer = (long *) calloc (64, sizeof *buffer);
  for (int i = 0; i < 64; i++)
    buffer[i]++;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 24;
}

/* Read each of the SIZE bytes of BLOCK.  */
static NOIPA void
scan (const volatile char *block, size_t size)
{
  for (size_t i = 0; i < size; i++)
    (void) block[i];
}

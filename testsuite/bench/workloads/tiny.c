/* A program that allocates a little, and ends.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int
main (void)
{
  for (size_t size = 8; size < 4000; size += size / 2)
    puts (memset (calloc (1, size), 'x', size - 1));
}

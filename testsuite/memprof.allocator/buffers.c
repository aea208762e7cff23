/* Allocate 200 MiB in buffers of the first argument's size, and write to a byte in
   each second argument.  With a third, fill that much memory first: "kept" or
   "freed".  Print the MiB that the buffers take, and those that they would on small
   pages.  */
#include "memory.h"
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  size_t size = atol (argv[1]), stride = atol (argv[2]), touched = 0;
  static void *dense[50000];
  for (int i = 0; i < 50000 && argc > 3; i++)
    dense[i] = memset (malloc (4096), 1, 4096);
  for (int i = 0; i < 50000 && argc > 3 && !strcmp (argv[3], "freed"); i++)
    free (dense[i]);
  malloc_trim (0);

  long start = RESIDENT ();
  for (size_t total = 0; total < 200 * MIB; total += size)
    {
      char *buffer = malloc (size);
      for (size_t offset = 0; offset < size; offset += stride)
        buffer[offset] = 1, touched += getpagesize ();
    }
  printf ("%ld %ld\n", (RESIDENT () - start) / MIB, touched / MIB);
  return 0;
}

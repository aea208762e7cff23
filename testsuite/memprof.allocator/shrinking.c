/* Fill the cold heap with allocations of the size in the argument, and free them in
   a random order.  Print the MiB that are resident when it is full and when it is
   empty, and the page faults of steady churn after that.  */
#include "memory.h"
#include <memprof.h>
#include <stdlib.h>
#include <sys/resource.h>

static long
faults (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

static void *
filled (size_t size)
{
  return memset (memprof_malloc (size, MEMPROF_COLD), 1, size);
}

int
main (int argc, char **argv)
{
  size_t size = atol (argv[1]), count = 128 * MIB / size;
  void **all = memset (malloc (count * sizeof *all), 0, count * sizeof *all);
  long start = RESIDENT ();
  for (size_t i = 0; i < count; i++)
    {
      size_t other = random () % (i + 1);
      all[i] = all[other];
      all[other] = filled (size);
    }
  long full = RESIDENT () - start;
  for (size_t i = 0; i < count; i++)
    free (all[i]);
  long empty = RESIDENT () - start;

  long before = faults ();
  for (int round = 0; round < 100; round++)
    {
      for (size_t i = 0; i < MIB / size; i++)
        all[i] = filled (size);
      for (size_t i = 0; i < MIB / size; i++)
        free (all[i]);
    }
  printf ("%ld %ld %ld\n", full / MIB, empty / MIB, faults () - before);
  return 0;
}

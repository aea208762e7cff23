/* Print the percentage of several kinds of allocation for which the kernel was
   asked to use huge pages, and not to.  */
#include "memory.h"
#include <memprof.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum
{
  SIZE = 4096,
  MOST = 16384
};

static char *pieces[MOST];
static size_t count;

/* Show the pieces as NAME.  */
static void
show (const char *name)
{
  FILE *maps = fopen ("/proc/self/smaps", "r");
  char line[512];
  size_t inside = 0, huge = 0, small = 0;
  for (unsigned long start, end; fgets (line, sizeof line, maps);)
    if (sscanf (line, "%lx-%lx ", &start, &end) == 2)
      for (size_t i = inside = 0; i < count; i++)
        inside += (uintptr_t) pieces[i] - start < end - start;
    else if (!strncmp (line, "VmFlags:", 8))
      huge += strstr (line, " hg") ? inside : 0,
          small += strstr (line, " nh") ? inside : 0;
  fclose (maps);
  printf ("%s: %zu huge, %zu small, at %p\n", name, 100 * huge / count,
          100 * small / count, pieces[0]);
}

/* Fill BYTES in small allocations, and make them the pieces.  */
static void *
grow (void *bytes)
{
  for (count = 0; count < (size_t) bytes / SIZE; count++)
    pieces[count] = memset (malloc (SIZE), 1, SIZE);
  return NULL;
}

/* Likewise, in the chunks for HINT.  */
static void
grow_pool (size_t bytes, uint8_t hint)
{
  for (count = 0; count < bytes / SIZE; count++)
    for (int i = 0; i < SIZE / 256; i++)
      pieces[count] = memset (memprof_malloc (256, hint), 1, 256);
}

/* Fill the BYTES of ARRAY, and make them the pieces.  */
static void
fill (char *array, size_t bytes)
{
  for (count = 0; count < bytes / SIZE; count++)
    pieces[count] = memset (array + count * SIZE, 1, SIZE);
}

int
main (int argc, char **argv)
{
  pthread_t thread;
  grow ((void *) (3 * MIB));
  show ("small");
  grow_pool (64 * MIB, 129);
  show ("pool");
  grow ((void *) (64 * MIB));
  show ("large");
  fill (memprof_malloc (64 * MIB, MEMPROF_HOT), 64 * MIB);
  show ("array");
  fill (malloc (64 * MIB), 64 * MIB);
  show ("unknown");
  pthread_create (&thread, NULL, grow, (void *) (64 * MIB));
  pthread_join (thread, NULL);
  show ("thread");
  fill (memprof_malloc (40 * MIB, MEMPROF_COLD), 40 * MIB);
  show ("cold");
  if (argc == 1)
    {
      grow_pool (64 * MIB, MEMPROF_COLD);
      show ("small-cold");
      grow_pool (64 * MIB, 156);
      show ("mostly-idle");
    }
  usleep (argc > 1 ? 500000 : 0);
  return 0;
}

/* Print the kernel's flags for the memory of several kinds of block.  */
#include <memprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void
show (const char *name, const void *block)
{
  FILE *maps = fopen ("/proc/self/smaps", "r");
  char line[512];
  int inside = 0;
  for (unsigned long start, end; fgets (line, sizeof line, maps);)
    if (sscanf (line, "%lx-%lx ", &start, &end) == 2)
      inside = (uintptr_t) block - start < end - start;
    else if (inside && !strncmp (line, "VmFlags:", 8))
      printf ("%s:%s", name, line + 8);
  fclose (maps);
}

/* Allocate BYTES in small blocks, and return the last.  */
static void *
grow (void *bytes)
{
  void *block = NULL;
  for (size_t done = 0; done < (size_t) bytes; done += 4096)
    block = malloc (4096);
  return block;
}

int
main (int argc, char **argv)
{
  pthread_t thread;
  void *block;
  (void) argv;
  show ("small", grow ((void *) (3L << 20)));
  show ("large", grow ((void *) (40L << 20)));
  show ("giant", malloc (64 << 20));
  pthread_create (&thread, NULL, grow, (void *) (40L << 20));
  pthread_join (thread, &block);
  show ("thread", block);
  show ("cold", memset (memprof_malloc (40 << 20, MEMPROF_COLD), 1, 40 << 20));
  usleep (argc > 1 ? 500000 : 0);
  return 0;
}

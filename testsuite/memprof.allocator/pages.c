/* Print the kernel's flags for the memory of several kinds of allocation.  */
#include <memprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void
show (const char *name, const void *ptr)
{
  FILE *maps = fopen ("/proc/self/smaps", "r");
  char line[512];
  int inside = 0;
  for (unsigned long start, end; fgets (line, sizeof line, maps);)
    if (sscanf (line, "%lx-%lx ", &start, &end) == 2)
      inside = (uintptr_t) ptr - start < end - start;
    else if (inside && !strncmp (line, "VmFlags:", 8))
      printf ("%s:%s", name, line + 8);
  fclose (maps);
}

/* Allocate BYTES in small allocations, and return the last.  */
static void *
grow (void *bytes)
{
  void *ptr = NULL;
  for (size_t done = 0; done < (size_t) bytes; done += 4096)
    ptr = malloc (4096);
  return ptr;
}

int
main (int argc, char **argv)
{
  pthread_t thread;
  void *ptr;
  (void) argv;
  show ("small", grow ((void *) (3L << 20)));
  show ("large", grow ((void *) (40L << 20)));
  show ("giant", malloc (64 << 20));
  pthread_create (&thread, NULL, grow, (void *) (40L << 20));
  pthread_join (thread, &ptr);
  show ("thread", ptr);
  show ("cold", memset (memprof_malloc (40 << 20, MEMPROF_COLD), 1, 40 << 20));
  usleep (argc > 1 ? 500000 : 0);
  return 0;
}

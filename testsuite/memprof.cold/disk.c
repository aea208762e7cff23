/* Usage: disk SIZE | exec
   The files shrink when few blocks of SIZE are left, and when all are freed after a fork.
   Print their MiB on the disk when the heap is full, and when it is full again.  */
#include "cold.h"
#include <sys/stat.h>

/* Return the MiB of the unlinked files that are mapped.  Each has one mapping of a single page.  */
static long
disk_mib (void)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  char line[1024], path[64];
  long bytes = 0;
  for (unsigned long start, end; fgets (line, sizeof line, maps);)
    if (strstr (line, "/cold/") && strstr (line, "(deleted)") && strstr (line, " rw-s 00000000 ")
        && sscanf (line, "%lx-%lx", &start, &end) == 2 && end - start == getpagesize ())
      {
        struct stat status;
        sprintf (path, "/proc/self/map_files/%lx-%lx", start, end);
        if (!stat (path, &status))
          bytes += status.st_blocks * 512;
        else if (geteuid ())
          exit (77);
      }
  fclose (maps);
  return bytes / MIB;
}

int
main (int argc, char **argv)
{
  struct data data = fill (40 * MIB, IS ("exec") ? 512 : atol (argv[1]), MEMPROF_COLD);
  if (IS ("exec"))
    {
      execl ("/bin/sh", "sh", "-c", "cat /proc/$$/maps; ls -l /proc/$$/fd", NULL);
      return 1;
    }
  size_t kept = 2 * MIB / data.size;
  long full = disk_mib ();
  if (!full)
    return 77;
  release (data, kept);
  WAIT_UNTIL (disk_mib () < 10);
  struct data more = fill (36 * MIB, data.size, MEMPROF_COLD);
  long again = disk_mib ();
  must_leave (more);
  if (!fork ())
    _exit (0);
  reap ();
  check (data), check (more);
  release (data, 0), release (more, 0);
  WAIT_UNTIL (disk_mib () < 10);
  printf ("%ld %ld\n", full, again);
}

/* What the kernel says of this process's memory.  */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#define MIB (1L << 20)

/* Return the size after NAME in the file at PATH, in bytes.  */
static long
size_in (const char *path, const char *name)
{
  FILE *stream = fopen (path, "r");
  char line[256];
  long kilobytes = -1;
  while (fgets (line, sizeof line, stream))
    if (!strncmp (line, name, strlen (name)))
      sscanf (line + strlen (name), ": %ld", &kilobytes);
  fclose (stream);
  assert (kilobytes >= 0);
  return kilobytes * 1024;
}

#define STATUS(name) size_in ("/proc/self/status", name)
#define RESIDENT() size_in ("/proc/self/smaps_rollup", "Anonymous")

/* One function allocates a cache's values, of which one in argv[1] is in use,
   an archive, and nodes that are all in use.  */
#include "serve.h"

enum { COUNT = 20000, VALUE = 104, RECORD = 88, NODE = 72 };

static NOIPA char *get (size_t size) { return memset (malloc (size), 1, size); }

int
main (int argc, char **argv)
{
  static volatile char *values[COUNT], *archive[COUNT], *nodes[COUNT];
  int step = atoi (argv[1]);
  for (int i = 0; i < COUNT; i++)
    {
      values[i] = get (VALUE);
      archive[i] = get (RECORD);
      nodes[i] = get (NODE);
    }
  for (int i = 0; i < REQUESTS; i++)
    {
      unsigned long random = request ();
      /* Enough samples must repeat for a close estimate.  */
      for (int j = 0; j < 4; j++, random = random * 69069 + 1)
        {
          (void) *values[(random >> 16) % (COUNT / step) * step];
          (void) *nodes[(random >> 20) % COUNT];
        }
    }
  SHOW ("archive", archive[0]);
  SHOW ("nodes", nodes[0]);
}

/* Two lists grow while the program serves, and their old records are never read.  It does most
   of its work on the new records of one.  */
#include "serve.h"

enum { SIZE = 96, EVERY = 100 };

static NOIPA char *get (size_t size) { return calloc (size, 1); }

int
main (void)
{
  char *logged = 0, *worked = 0;
  for (int i = 0; i < REQUESTS; i++)
    {
      request ();
      if (i % EVERY)
        continue;
      logged = get (16 * SIZE);
      worked = get (SIZE);
      for (int pass = 0; pass < 200; pass++)
        scan (worked, SIZE);
    }
  SHOW ("logged", logged);
  SHOW ("worked", worked);
}

/* A child reads DATA.  With the argument "serve" it serves the requests.
   Otherwise its parent does, and it only takes a snapshot, which is more work.
   With "daemon", that parent is itself a child.  */
#include "serve.h"
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 4 << 20 };

int
main (int argc, char **argv)
{
  int serves = !strcmp (argv[1], "serve");
  if (!strcmp (argv[1], "daemon") && fork ())
    return wait (NULL) < 0;
  volatile char *data = calloc (SIZE, 1);
  char *volatile archive = calloc (SIZE, 1);
  if (!fork ())
    {
      for (int pass = 0; pass < 16; pass++)
        scan (data, SIZE);
      for (int i = 0; serves && i < REQUESTS; i++)
        (void) data[request () % SIZE];
      _exit (0);
    }
  wait (NULL);
  for (int i = 0; i < (serves ? 100 : REQUESTS); i++)
    request ();
  SHOW ("data", data);
  SHOW ("archive", archive);
}

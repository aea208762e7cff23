/* A child reads DATA.  With an argument it serves the requests, and otherwise
   it only takes a snapshot while its parent does.  */
#include "serve.h"
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 4 << 20 };

int
main (int argc, char **argv)
{
  volatile char *data = calloc (SIZE, 1);
  char *volatile archive = calloc (SIZE, 1);
  if (!fork ())
    {
      scan (data, SIZE);
      for (int i = 0; argc > 1 && i < REQUESTS; i++)
        (void) data[request () % SIZE];
      _exit (0);
    }
  wait (NULL);
  for (int i = 0; i < (argc > 1 ? 100 : REQUESTS); i++)
    request ();
  SHOW ("data", data);
  SHOW ("archive", archive);
}

/* Dump three times in the way that the argument names, and then die.  */
#include "check.h"
#include <memprof.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static NOINLINE void server_round (void) { free ((void *) opaque ((size_t) malloc (102))); }

/* Wait until a dump that began after now is in place.  */
static void
await_dump (void)
{
  for (int i = 0; i < 2; i++)
    for (unlink ("server.memprofraw"); access ("server.memprofraw", F_OK);)
      usleep (1000);
}

int
main (int argc, char **argv)
{
  const char *how = argv[argc - 1];
  *(volatile char *) malloc (101) = 1;
  for (size_t i = 0; i < opaque (3); i++)
    {
      server_round ();
      if (!strcmp (how, "signal"))
        raise (SIGUSR1);
      else if (!strcmp (how, "timer"))
        await_dump ();
      else if (memprof_dump () != (strcmp (how, "failing") ? 0 : -1))
        return 1;
    }
  if (!strcmp (how, "reset"))
    memprof_reset ();
  else if (strcmp (how, "failing") != 0)
    raise (SIGKILL);
  return 0;
}

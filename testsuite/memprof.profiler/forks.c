/* Fork a thousand times while other threads allocate, in ever new contexts and under
   the C library's locks.  Each child touches an allocation of its parent's, and
   allocates one of its own.  */
#include "check.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic int finished;

static NOINLINE void
branch (size_t bits)
{
  if (bits < 2)
    free ((void *) opaque ((size_t) malloc (8)));
  else if (bits & 1)
    branch (bits / 2);
  else
    branch (bits / 2);
}

static void *
churn (void *unused)
{
  for (size_t i = 0; !finished; i++)
    {
      branch (i % 64 ? i / 64 % 256 : 256 + i / 64 % 512);
      if (i % 64 == 0)
        fclose (fopen ("/dev/null", "r"));
      if (i % 4096 == 0)
        usleep (100);
    }
  return unused;
}

static NOINLINE void in_child (void) { opaque ((size_t) malloc (102)); }

int
main (void)
{
  volatile char *inherited = malloc (101);
  pthread_t threads[2];
  int status = 0;
  for (int i = 0; i < 2; i++)
    pthread_create (&threads[i], NULL, churn, NULL);
  for (int i = 0; i < 1000 && !status; i++)
    if (fork ())
      wait (&status);
    else
      {
        *inherited = 1;
        in_child ();
        free ((void *) inherited);
        _exit (0);
      }
  finished = 1;
  for (int i = 0; i < 2; i++)
    pthread_join (threads[i], NULL);
  return status;
}

/* Many accesses, from two threads; the argument divides their number.  */
#include "check.h"
#include <pthread.h>
#include <stdlib.h>

static size_t divisor = 1;
static volatile char *shared;

static void *
work (void *unused)
{
  for (size_t i = 0; i < 50000000 / divisor; i++)
    (void) shared[i % 3000];
  for (size_t i = 0; i < 200000; i++)
    free ((void *) opaque ((size_t) malloc (48)));
  return unused;
}

int
main (int argc, char **argv)
{
  if (argc > 1)
    divisor = atoi (argv[1]);
  volatile char *busy = calloc (1000, 1), *calm = calloc (2000, 1);
  shared = calloc (3000, 1);
  opaque ((size_t) malloc (4000));
  for (size_t i = 0; i < 200000000 / divisor; i++)
    {
      busy[i % 1000] = 0;
      if (i % 10 == 0)
        calm[i % 2000] = 0;
    }
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create (&threads[i], NULL, work, NULL);
  for (int i = 0; i < 2; i++)
    pthread_join (threads[i], NULL);
  return 0;
}

/* More threads than jemalloc has caches, at once and one after another, with
   forks in between.  Each also allocates while it ends.  */
#include <assert.h>
#include <memprof.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AT_ONCE = 4200 };

static pthread_key_t key;
static pthread_barrier_t all_started;

static void
allocate (void *ending)
{
  void *cold = memprof_malloc (100, MEMPROF_COLD), *notcold = malloc (100);
  assert ((ending || memprof_is_cold (cold)) && !memprof_is_cold (notcold));
  free (cold);
  free (notcold);
}

static void *
run (void *barrier)
{
  allocate (NULL);
  pthread_setspecific (key, &key);
  if (barrier)
    pthread_barrier_wait (barrier);
  return NULL;
}

int
main (void)
{
  static pthread_t threads[AT_ONCE];
  pthread_attr_t small;
  struct rusage usage;
  allocate (NULL);
  pthread_key_create (&key, allocate);
  pthread_attr_init (&small);
  pthread_attr_setstacksize (&small, 1 << 16);
  for (int i = 0, status = 0; i < 10000; i++)
    {
      assert (!pthread_create (&threads[0], &small, run, NULL));
      if (i % 50 == 0 && !fork ())
        {
          allocate (NULL);
          _exit (0);
        }
      pthread_join (threads[0], NULL);
      assert (i % 50 || (wait (&status) > 0 && !status));
    }
  /* Threads that are gone have left nothing behind.  */
  getrusage (RUSAGE_SELF, &usage);
  assert (usage.ru_maxrss < 40000);

  pthread_barrier_init (&all_started, NULL, AT_ONCE);
  for (int i = 0; i < AT_ONCE; i++)
    assert (!pthread_create (&threads[i], &small, run, &all_started));
  for (int i = 0; i < AT_ONCE; i++)
    pthread_join (threads[i], NULL);
  return 0;
}

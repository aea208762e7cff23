/* threads.c -- the way in which the profiler's threads and dumps take turns,
   for ThreadSanitizer.  That cannot run the whole profiler, since both replace
   malloc.  */
#include "runtime/profiler/profiler.h"
#include <pthread.h>
#include <stdio.h>

enum
{
  THREADS = 4,
  GENERATIONS = 10,
  ALLOCATIONS = 2000
};

/* What threads.c needs of the other files.  */
const char mp_library_name[] = "threads";
uint32_t mp_context_count = 2;

void
mp_handle_signal (int signal)
{
  (void) signal;
}

static struct mp_array shared;
static uint64_t counted;

/* Add up the tallies.  Return whether they agree with the shared table, as
   they do only between operations.  */

static bool
count (void)
{
  counted = 0;
  for (struct mp_thread *thread = mp_threads; thread; thread = thread->next)
    counted += thread->tallies[0] ? thread->tallies[0][1].count : 0;
  return counted == shared.length;
}

/* Do as a thread of a profiled program does, and return UNUSED.  */

static void *
allocate (void *unused)
{
  for (int i = 0; i < ALLOCATIONS; i++)
    {
      struct mp_thread *self = mp_enter ();
      mp_lock_tables ();
      mp_array_append (&shared, "", 1);
      mp_unlock_tables ();
      mp_make_tally (self, 1)->count++;
      mp_leave (self);
    }
  return unused;
}

int
main (void)
{
  bool sound = true;
  for (int generation = 0; generation < GENERATIONS; generation++)
    {
      pthread_t threads[THREADS];
      for (int i = 0; i < THREADS; i++)
        pthread_create (&threads[i], NULL, allocate, NULL);
      for (int i = 0; i < THREADS; i++)
        {
          sound &= mp_with_world_stopped (count);
          pthread_join (threads[i], NULL);
        }
    }
  sound &= mp_with_world_stopped (count);
  printf ("%lu allocations counted\n", (unsigned long) counted);
  return !sound;
}

/* SPDX-License-Identifier: MIT */
/* timer.c -- act at intervals, from a thread of our own.  A timer's signal
   would interrupt the program's system calls.  */
#include "runtime/common/support/timer.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum
{
  MAX_SLEEP_MS = 200
};

/* Return whether all the program's threads have ended, so that only ours keeps
   the process alive.  The main thread stays on as a zombie, which has no
   executable.  This opens nothing, since a descriptor could be one that the
   program is about to open or close.  */

static bool
is_last_thread (void)
{
  /* The directory has two links of its own, and one for each thread.  */
  enum
  {
    LINKS = 4
  };
  struct stat tasks;
  char path[1];
  return !stat ("/proc/self/task", &tasks) && tasks.st_nlink == LINKS
         && readlink ("/proc/self/exe", path, sizeof path) < 0
         && errno == ENOENT;
}

/* Run the timer DATA for as long as the program runs.  */

static void *
run_timer (void *data)
{
  const struct mp_timer *timer = data;
  for (uint64_t left = timer->interval_ms; !is_last_thread ();)
    {
      uint64_t delay = left < MAX_SLEEP_MS ? left : MAX_SLEEP_MS;
      nanosleep (&(struct timespec){ .tv_nsec = (long) delay * 1000000 },
                 NULL);
      left -= delay;
      if (!left)
        {
          timer->action ();
          left = timer->interval_ms;
        }
    }
  return NULL;
}

void
mp_start_timer (struct mp_timer *timer)
{
  if (!timer->interval_ms)
    return;
  /* The program's signals must not go to this thread.  */
  sigset_t all;
  sigset_t before;
  pthread_t thread;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  if (pthread_create (&thread, NULL, run_timer, timer))
    mp_message ("cannot start a thread, so nothing is done at intervals",
                NULL);
  else
    pthread_detach (thread);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

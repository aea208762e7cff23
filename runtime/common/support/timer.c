/* SPDX-License-Identifier: MIT */
/* timer.c -- act at intervals, from a thread of our own.  A timer's signal
   would interrupt the program's system calls.  */
#include "runtime/common/support/timer.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum
{
  MAX_SLEEP_MS = 200
};

static _Atomic unsigned own_threads;

/* Return whether all the program's threads have ended, so that only ours keep
   the process alive.  The main thread stays on as a zombie, which has no
   executable.  This opens nothing, since a descriptor could be one that the
   program is about to open or close.  */

static bool
is_last_thread (void)
{
  /* The directory has two links of its own, and one for each thread.  */
  enum
  {
    OTHER_LINKS = 3
  };
  struct stat tasks;
  char path[1];
  return !stat ("/proc/self/task", &tasks)
         && tasks.st_nlink == OTHER_LINKS + own_threads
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
  /* As glibc does when the last thread ends.  */
  exit (0);
}

bool
mp_start_own_thread (void *(*run) (void *), void *data)
{
  /* The program's signals must not go to this thread.  */
  sigset_t all;
  sigset_t before;
  pthread_t thread;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  bool started = !pthread_create (&thread, NULL, run, data);
  if (started)
    pthread_detach (thread);
  own_threads += started;
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return started;
}

void
mp_forget_own_threads (void)
{
  own_threads = 0;
}

void
mp_start_timer (struct mp_timer *timer)
{
  if (timer->interval_ms && !mp_start_own_thread (run_timer, timer))
    mp_message ("cannot start a thread, so nothing is done at intervals",
                NULL);
}

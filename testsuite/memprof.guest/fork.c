/* SPDX-License-Identifier: GPL-3.0-or-later */
/* fork.c -- fork beside a thread that is in atfork-library.c, or without that
   library in a signal handler that interrupts the allocator.  An alarm ends a
   program that hangs.  */

#include <assert.h>
#include <memprof.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  FORKS = 100,
  BLOCKS = 3000
};

void library_work (void) __attribute__ ((weak));

static volatile sig_atomic_t forks;

/* NOLINTBEGIN(bugprone-signal-handler): it allocates only when called
   directly.  */
static void
fork_once (int signal_number)
{
  int status;
  pid_t child = fork ();
  if (!child)
    _exit (!signal_number && !malloc (100000));
  assert (waitpid (child, &status, 0) == child && !status);
  forks++;
}
/* NOLINTEND(bugprone-signal-handler) */

static void *
work (void *unused)
{
  for (;;)
    {
      library_work ();
      usleep (1);
    }
  return unused;
}

int
main (void)
{
  alarm (60);
  if (library_work)
    {
      pthread_t thread;
      pthread_create (&thread, NULL, work, NULL);
      while (forks < FORKS)
        fork_once (0);
      _exit (0);
    }
  signal (SIGPROF, fork_once);
  setitimer (ITIMER_PROF, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
  while (forks < FORKS)
    {
      static void *blocks[BLOCKS];
      for (int i = 0; i < BLOCKS; i++)
        blocks[i] = memprof_malloc (i % 8 ? 400 : 40000, i % 2 ? 129 : 128);
      for (int i = 0; i < BLOCKS; i++)
        free (blocks[i]);
    }
  signal (SIGPROF, SIG_IGN);
}

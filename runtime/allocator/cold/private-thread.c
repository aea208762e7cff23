/* SPDX-License-Identifier: MIT */
/* private-thread.c -- a thread with a descriptor table of its own.  The
   timer's thread cannot be that one, since it may have to flush the program's
   streams at exit.  */
#include "runtime/allocator/cold/private-thread.h"
#include "runtime/common/support/timer.h"
#include <limits.h>
#include <linux/close_range.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct
{
  /* The lock protects the rest.  */
  pthread_mutex_t lock;
  bool tried, running, isolated;
  sem_t requested, done;
  void (*function) (void *);
  void *data;
} thread = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void
wait_for (sem_t *semaphore)
{
  while (sem_wait (semaphore))
    continue;
}

static void *
serve (void *unused)
{
  thread.isolated
      = !syscall (SYS_close_range, 0, UINT_MAX, CLOSE_RANGE_UNSHARE);
  for (;; sem_post (&thread.done))
    {
      wait_for (&thread.requested);
      if (thread.isolated)
        thread.function (thread.data);
    }
  return unused;
}

bool
mp_call_in_private_thread (void (*function) (void *), void *data)
{
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_mutex_lock (&thread.lock);
  if (!thread.tried)
    thread.running = !sem_init (&thread.requested, 0, 0)
                     && !sem_init (&thread.done, 0, 0)
                     && mp_start_own_thread (serve, NULL);
  thread.tried = true;
  if (thread.running)
    {
      thread.function = function;
      thread.data = data;
      sem_post (&thread.requested);
      wait_for (&thread.done);
    }
  bool called = thread.running && thread.isolated;
  pthread_mutex_unlock (&thread.lock);
  pthread_setcancelstate (cancel_state, NULL);
  return called;
}

void
mp_forget_private_thread (void)
{
  pthread_mutex_init (&thread.lock, NULL);
  thread.tried = thread.running = false;
}

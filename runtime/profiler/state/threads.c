/* SPDX-License-Identifier: MIT */
/* threads.c -- each thread's state, and stopping all threads for a dump.
   A thread marks itself busy with a plain store.  The rare thread that stops
   the world pays for the memory ordering, with membarrier.  No lock is held
   across fork, where it could deadlock with one of the C library's.  */
#include "runtime/profiler/state/threads.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/counters.h"
#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

MP_THREAD_LOCAL struct mp_thread *mp_self;
_Atomic (struct mp_thread *) mp_threads;
_Atomic bool mp_world_stopped;
void (*mp_deferred_signal_handler) (int);

static _Atomic bool tables_locked;
static MP_THREAD_LOCAL bool thread_exiting;
static MP_THREAD_LOCAL bool stopping_world;
static MP_THREAD_LOCAL volatile bool locking_tables;
static pthread_key_t exit_key;
static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;

/* Let other threads run, for longer as *ATTEMPTS grows.  */

static void
back_off (unsigned *attempts)
{
  enum
  {
    SPINS = 200,
    YIELDS = 220
  };
  static const struct timespec delay = { .tv_nsec = 50000 };
  int saved_errno = errno;
  if (++*attempts > YIELDS)
    syscall (SYS_nanosleep, &delay, NULL);
  else if (*attempts > SPINS)
    sched_yield ();
  errno = saved_errno;
}

/* Wait until *FLAG is false, and set it.  */

static void
acquire (_Atomic bool *flag)
{
  for (unsigned attempts = 0;
       atomic_load (flag) || atomic_exchange (flag, true);)
    back_off (&attempts);
}

void
mp_lock_tables (void)
{
  locking_tables = true;
  acquire (&tables_locked);
}

void
mp_unlock_tables (void)
{
  atomic_store_explicit (&tables_locked, false, memory_order_release);
  locking_tables = false;
}

/* Release this thread's STATE, for a future thread to reuse.  */

static void
release_thread_state (void *state)
{
  struct mp_thread *self = state;
  thread_exiting = true;
  mp_self = NULL;
  atomic_store (&self->in_use, false);
}

/* Create the key whose destructor runs when a thread exits.  */

static void
create_exit_key (void)
{
  pthread_key_create (&exit_key, release_thread_state);
  if (!mp_epoch.ms)
    mp_epoch = mp_now ();
}

struct mp_thread *
mp_acquire_thread_state (void)
{
  struct mp_thread *self = atomic_load (&mp_threads);
  while (self
         && (atomic_load (&self->in_use)
             || atomic_exchange (&self->in_use, true)))
    self = self->next;
  if (!self)
    {
      self = mp_alloc_pages (sizeof *self);
      if (!self)
        return NULL;
      self->in_use = true;
      self->next = atomic_load (&mp_threads);
      while (!atomic_compare_exchange_weak (&mp_threads, &self->next, self))
        ;
    }

  self->temporary = thread_exiting;
  mp_self = self;
  if (!thread_exiting)
    {
      pthread_once (&exit_key_once, create_exit_key);
      pthread_setspecific (exit_key, self);
    }
  return self;
}

void
mp_wait_for_resume (struct mp_thread *self)
{
  /* Do not wait for ourselves, nor in a nested critical section: the thread
     that stops the world is waiting for the outer one to end.  */
  if (stopping_world || atomic_load (&self->busy) > 1)
    return;
  do
    {
      atomic_store (&self->busy, 0);
      for (unsigned attempts = 0; atomic_load (&mp_world_stopped);)
        back_off (&attempts);
      atomic_store (&self->busy, 1);
    }
  while (atomic_load (&mp_world_stopped));
}

void
mp_after_leaving (struct mp_thread *self)
{
  if (atomic_load (&self->busy))
    return;
  int signal = atomic_exchange (&self->deferred_signal, 0);
  if (self->temporary && !self->ignoring)
    release_thread_state (self);
  if (signal)
    mp_deferred_signal_handler (signal);
}

void
mp_ignore_allocations (bool ignore)
{
  struct mp_thread *self = mp_enter ();
  if (self)
    {
      self->ignoring = ignore;
      mp_leave (self);
    }
}

bool
mp_is_busy (void)
{
  return mp_self && atomic_load (&mp_self->busy);
}

/* Make every running thread execute a memory barrier.  */

static void
fence_all_threads (void)
{
  /* Without membarrier, sleep until every store buffer must have drained.  */
  static const struct timespec drain = { .tv_nsec = 2000000 };
  if (syscall (SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0)
      || syscall (SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0))
    syscall (SYS_nanosleep, &drain, NULL);
}

bool
mp_with_world_stopped (bool (*action) (void))
{
  if (locking_tables)
    {
      mp_message ("cannot write the profile: a signal handler asked for it "
                  "while a new context was being added; "
                  "have the handler set a flag instead",
                  NULL);
      return false;
    }
  int saved_errno = errno;
  sigset_t all;
  sigset_t before;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  /* The program's signal handler may have come here from inside malloc.  At
     worst the dump then miscounts that one allocation.  */
  uint32_t interrupted = mp_self ? atomic_exchange (&mp_self->busy, 0) : 0;
  acquire (&mp_world_stopped);
  stopping_world = true;

  struct mp_thread *threads = atomic_load (&mp_threads);
  bool alone = true;
  for (struct mp_thread *thread = threads; thread; thread = thread->next)
    alone &= thread == mp_self || !atomic_load (&thread->in_use);
  if (!alone)
    fence_all_threads ();
  for (struct mp_thread *thread = threads; thread; thread = thread->next)
    for (unsigned attempts = 0; atomic_load (&thread->busy);)
      back_off (&attempts);

  bool result = action ();
  stopping_world = false;
  if (interrupted)
    mp_self->busy = interrupted;
  atomic_store (&mp_world_stopped, false);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  errno = saved_errno;
  return result;
}

struct mp_counters *
mp_make_counters (struct mp_thread *self, uint32_t context)
{
  struct mp_counters **chunk = &self->counters[context / MP_CHUNK_LENGTH];
  if (!*chunk)
    *chunk = mp_alloc_pages (MP_CHUNK_LENGTH * sizeof **chunk);
  return *chunk ? *chunk + context % MP_CHUNK_LENGTH : NULL;
}

void
mp_clear_counters (uint32_t context_count)
{
  for (struct mp_thread *thread = atomic_load (&mp_threads); thread;
       thread = thread->next)
    for (uint32_t i = 0; i * MP_CHUNK_LENGTH < context_count; i++)
      {
        mp_free_pages (thread->counters[i],
                       MP_CHUNK_LENGTH * sizeof (struct mp_counters));
        thread->counters[i] = NULL;
      }
}

bool
mp_drop_parent_threads (void)
{
  bool interrupted = atomic_exchange (&tables_locked, false);
  interrupted |= atomic_exchange (&mp_world_stopped, false);
  /* The other threads' states are not written, so their pages stay shared with
     the parent.  */
  atomic_store (&mp_threads, mp_self);
  if (mp_self)
    {
      mp_self->next = NULL;
      for (size_t i = 0; i < MP_COUNT_OF (mp_self->context_cache); i++)
        if (mp_self->context_cache[i].key)
          mp_self->context_cache[i].key = 0;
    }
  return interrupted;
}

/* SPDX-License-Identifier: MIT */
/* fork.c -- keep the heap whole across fork.

   glibc locks its own heap after all the program's fork handlers, which may
   allocate, or wait for a thread that does.  Handlers prepare in the reverse
   order of their registration, so ours must be the first.  A library's
   constructor can run before ours, but its pthread_atfork comes here.  */
#include "runtime/allocator/init.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/foreign.h"
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/heap/lock.h"
#include "runtime/allocator/heap/thread-cache.h"
#include "runtime/allocator/reclaim.h"
#include "runtime/allocator/stats/stats.h"
#include "runtime/common/support/interpose.h"
#include <errno.h>
#include <unistd.h>

extern void _IO_list_lock (void);
extern void _IO_list_unlock (void);
extern int MP_REAL_NAME (__register_atfork) (void (*prepare) (void),
                                             void (*parent) (void),
                                             void (*child) (void),
                                             void *object) MP_EXPORT;

/* What this thread's fork has locked.  */
static MP_THREAD_LOCAL struct
{
  bool streams, heap, jemalloc;
} locked;

static void
prepare (void)
{
  int saved_errno = errno;
  /* A signal handler may fork, as with glibc, if the program has one thread.
     The call that it has interrupted then goes on in both processes.  */
  locked.streams = !__libc_single_threaded;
  locked.heap = locked.streams && !mp_locks_held;
  locked.jemalloc = locked.streams && mp_jemalloc_fork_handlers[0];
  /* fork takes this next.  Its holder may be waiting for a stream whose holder
     is allocating.  */
  if (locked.streams)
    _IO_list_lock ();
  mp_pause_reclaim ();
  if (locked.jemalloc)
    mp_jemalloc_fork_handlers[0]();
  if (locked.heap)
    {
      mp_lock_thread_caches ();
      mp_lock_all_arenas ();
    }
  mp_prepare_regions_for_fork ();
  errno = saved_errno;
}

static void
resume (bool in_child)
{
  mp_resume_regions (in_child);
  if (locked.heap)
    {
      mp_unlock_all_arenas ();
      mp_unlock_thread_caches (in_child);
    }
  if (locked.jemalloc)
    mp_jemalloc_fork_handlers[1 + in_child]();
  if (in_child)
    mp_clear_stats ();
  mp_resume_reclaim (in_child);
}

static void
resume_parent (void)
{
  int saved_errno = errno;
  resume (false);
  if (locked.streams)
    _IO_list_unlock ();
  errno = saved_errno;
}

/* fork has reset the lock of the streams.  */
static void
resume_child (void)
{
  int saved_errno = errno;
  resume (true);
  /* Starting a thread may allocate.  */
  if (!mp_locks_held)
    mp_start_reclaim_thread ();
  errno = saved_errno;
}

static void
register_handlers (void)
{
  MP_REAL (__register_atfork) (prepare, resume_parent, resume_child, NULL);
}

void
mp_register_fork_handlers (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, register_handlers);
}

MP_DEFINE (int, __register_atfork, void (*before) (void),
           void (*parent) (void), void (*child) (void), void *object)
{
  mp_register_fork_handlers ();
  return MP_REAL (__register_atfork) (before, parent, child, object);
}

#if !defined MP_STATIC_LINK && __GLIBC_PREREQ(2, 34)

/* This fork runs no handlers, but its child needs the cold data too.  */
MP_DEFINE (pid_t, _Fork, void)
{
  mp_prepare_regions_for_fork ();
  pid_t child = MP_REAL (_Fork) ();
  int saved_errno = errno;
  mp_resume_regions (!child);
  errno = saved_errno;
  return child;
}

#endif

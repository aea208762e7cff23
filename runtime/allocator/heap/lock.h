/* SPDX-License-Identifier: MIT */
/* lock.h -- the allocator's locks.  As in glibc, a process with one thread
   takes none.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_LOCK_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_LOCK_H
#include "runtime/common/support/macros.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/single_threaded.h>

#pragma GCC visibility push(hidden)

/* How many locks this thread holds or waits for.  A fork in a signal handler
   must not wait for those.  */
extern MP_THREAD_LOCAL volatile unsigned mp_locks_held;

static inline void
mp_lock (pthread_mutex_t *mutex)
{
  mp_locks_held++;
  atomic_signal_fence (memory_order_seq_cst);
  if (!__libc_single_threaded)
    pthread_mutex_lock (mutex);
}

/* Lock MUTEX unless that means waiting, and return whether it is locked.  */
static inline bool
mp_try_lock (pthread_mutex_t *mutex)
{
  mp_locks_held++;
  atomic_signal_fence (memory_order_seq_cst);
  if (__libc_single_threaded || !pthread_mutex_trylock (mutex))
    return true;
  mp_locks_held--;
  return false;
}

static inline void
mp_unlock (pthread_mutex_t *mutex)
{
  if (!__libc_single_threaded)
    pthread_mutex_unlock (mutex);
  atomic_signal_fence (memory_order_seq_cst);
  mp_locks_held--;
}

#pragma GCC visibility pop
#endif

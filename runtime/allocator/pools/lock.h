/* SPDX-License-Identifier: MIT */
/* lock.h -- the pools' locks.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_POOLS_LOCK_H
#define MEMPROF_RUNTIME_ALLOCATOR_POOLS_LOCK_H

#include "runtime/common/support/macros.h"
#include <pthread.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Whether this thread holds every lock, for a fork.  The fork handlers of
   other libraries may allocate and free meanwhile.  */
extern MP_THREAD_LOCAL bool mp_holds_all_locks;

static inline void
mp_lock (pthread_mutex_t *mutex)
{
  if (!mp_holds_all_locks)
    pthread_mutex_lock (mutex);
}

static inline void
mp_unlock (pthread_mutex_t *mutex)
{
  if (!mp_holds_all_locks)
    pthread_mutex_unlock (mutex);
}

#pragma GCC visibility pop

#endif

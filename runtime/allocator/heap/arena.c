/* SPDX-License-Identifier: MIT */
/* arena.c -- the arenas of the process.

   All threads start in the first, so that each can reuse what the others free.
   A thread moves to another if it would have to wait.  Once threads really run
   at the same time, each takes the arena of its CPU, so that they do not share
   cache lines.  */
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/heap/lock.h"
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <sched.h>

enum
{
  MAX_ARENAS = 128,
  /* Most critical sections end sooner than this many attempts.  */
  LOCK_ATTEMPTS = 100,
  /* Threads run at the same time if an arena changes CPUs so often within so
     many milliseconds.  */
  HANDOVERS = 64,
  HANDOVER_MS = 4
};

uint32_t mp_cold_page_heaps = 1U << MP_COLD_HEAP;
MP_THREAD_LOCAL volatile unsigned mp_locks_held;

/* This comes before the arenas' locks in the order of locking.  */
static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static struct mp_arena *arenas[MAX_ARENAS];
static _Atomic unsigned arena_count;
/* The threads that have ever allocated.  */
static _Atomic size_t thread_count;
static _Atomic bool per_cpu;
static MP_THREAD_LOCAL struct mp_arena *thread_arena;
/* The CPU that this thread last chose its arena for, plus one.  */
static MP_THREAD_LOCAL int thread_cpu;

unsigned
mp_arena_count (void)
{
  return arena_count;
}

struct mp_arena *
mp_arena_at (unsigned index)
{
  return index < arena_count ? arenas[index] : NULL;
}

/* Return how many arenas the threads can keep busy.  */
static unsigned
arena_limit (void)
{
  static _Atomic unsigned limit;
  if (!limit)
    {
      int saved_errno = errno;
      cpu_set_t cpus;
      unsigned count = sched_getaffinity (0, sizeof cpus, &cpus)
                           ? MAX_ARENAS
                           : CPU_COUNT (&cpus);
      limit = count < MAX_ARENAS ? count : MAX_ARENAS;
      errno = saved_errno;
    }
  return limit;
}

/* Make the arena with INDEX, unless another thread has.  Return it, or
   NULL.  */
static struct mp_arena *
create_arena (unsigned index)
{
  mp_lock (&creation_lock);
  struct mp_arena *arena
      = arena_count == index ? mp_alloc_pages (sizeof *arena) : NULL;
  if (arena)
    {
      pthread_mutex_init (&arena->lock, NULL);
      arena->page_heaps[0].arena = arena->page_heaps[1].arena = arena;
      arena->page_heaps[1].cold = true;
      arenas[index] = arena;
      arena_count = index + 1;
    }
  mp_unlock (&creation_lock);
  return mp_arena_at (index);
}

/* Do as mp_lock_thread_arena, for a thread that has no arena or finds it
   locked.  */
static __attribute__ ((noinline)) struct mp_arena *
find_arena (void)
{
  if (!thread_arena)
    thread_count++;
  struct mp_arena *arena = thread_arena ? thread_arena : mp_arena_at (0);
  if (!arena && !(arena = create_arena (0)))
    return NULL;
  for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++)
    if (mp_try_lock (&arena->lock))
      return arena;
  unsigned count = arena_count;
  for (unsigned index = 0; index < count; index++)
    if (mp_try_lock (&arenas[index]->lock))
      return arenas[index];
  struct mp_arena *added
      = count < arena_limit () ? create_arena (count) : NULL;
  arena = added ? added : arena;
  mp_lock (&arena->lock);
  return arena;
}

/* Return this thread's CPU plus one, or 0 if that is unknown.  */
static inline int
current_cpu (void)
{
  int saved_errno = errno;
  int cpu = sched_getcpu ();
  errno = saved_errno;
  return cpu + 1;
}

/* Give this thread, which has an arena, that of its CPU.  */
static __attribute__ ((noinline)) void
follow_cpu (int cpu)
{
  thread_cpu = cpu;
  unsigned index = cpu % arena_limit ();
  while (arena_count <= index)
    if (!create_arena (arena_count))
      return;
  thread_arena = arenas[index];
}

/* Note that this thread is using ARENA, which is locked.  */
static inline void
note_cpu (struct mp_arena *arena)
{
  int cpu = current_cpu ();
  if (cpu == arena->cpu)
    return;
  arena->cpu = cpu;
  if (++arena->handovers % HANDOVERS)
    return;
  uint64_t now = mp_now_ms ();
  if (now - arena->handover_ms <= HANDOVER_MS)
    per_cpu = true;
  arena->handover_ms = now;
}

struct mp_arena *
mp_lock_thread_arena (void)
{
  int cpu = per_cpu && thread_arena ? current_cpu () : thread_cpu;
  if (cpu != thread_cpu)
    follow_cpu (cpu);

  if (!thread_arena || !mp_try_lock (&thread_arena->lock))
    thread_arena = find_arena ();
  return thread_arena;
}

void
mp_unlock_arena (struct mp_arena *arena)
{
  for (int i = 0; i < 2; i++)
    if (arena->page_heaps[i].dirty
        > mp_base_dirty_limit (&arena->page_heaps[i].retention))
      mp_purge_excess (&arena->page_heaps[i], arena_count, thread_count);
  if (!__libc_single_threaded && !per_cpu)
    note_cpu (arena);
  mp_verify_now_and_then (arena);
  mp_unlock (&arena->lock);
}

void
mp_lock_all_arenas (void)
{
  pthread_mutex_lock (&creation_lock);
  for (unsigned index = 0; index < arena_count; index++)
    pthread_mutex_lock (&arenas[index]->lock);
}

void
mp_unlock_all_arenas (void)
{
  for (unsigned index = 0; index < arena_count; index++)
    pthread_mutex_unlock (&arenas[index]->lock);
  pthread_mutex_unlock (&creation_lock);
}

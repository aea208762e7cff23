/* SPDX-License-Identifier: MIT */
/* retention.c -- how many dirty bytes a page heap keeps for reuse.

   A program may fall asleep after any free, and a thread of our own would make
   every program multithreaded.  So the free that leaves too many dirty pages
   gives them back at once.

   The limit starts low.  It rises by what is faulted in again soon after a
   purge, and falls when the heap stops swinging.  Holes between live blocks
   may then all be kept.  Of memory that is free in large pieces we keep about
   as much as glibc does: twice the largest block that comes and goes, for each
   thread.  If more is freed at once, that is the end of a burst, and we keep
   none.  */
#include "runtime/allocator/heap/retention.h"
#include <time.h>

enum
{
  /* A fault this soon after a purge shows that the purge was a mistake.  */
  REFAULT_MS = 1000,
  INTERVAL_MS = 2000,
  /* glibc gives a larger block back at once.  */
  MAX_KEPT_BLOCK = 32 << 20,
  /* All arenas together may keep this much in large pieces, whatever the size
     of their blocks.  */
  SURPLUS_BYTES = 12 << 20,
  /* glibc has so many arenas for each core.  */
  THREADS_PER_ARENA = 8
};

_Atomic size_t mp_trim_threshold;

uint64_t
mp_now_ms (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return (uint64_t) now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline size_t
lesser (size_t a, size_t b)
{
  return a < b ? a : b;
}

static inline size_t
greater (size_t a, size_t b)
{
  return a > b ? a : b;
}

void
mp_note_large_free (struct mp_retention *retention, size_t size)
{
  if (size <= MAX_KEPT_BLOCK)
    retention->largest[0] = greater (retention->largest[0], size);
}

/* Forget the last purge of RETENTION if it is long past by NOW.  */
static void
expire_purge (struct mp_retention *retention, uint64_t now)
{
  if (now - retention->purged_ms > REFAULT_MS)
    retention->purged = 0;
}

void
mp_note_purge (struct mp_retention *retention, size_t size)
{
  uint64_t now = mp_now_ms ();
  expire_purge (retention, now);
  retention->purged += size;
  retention->purged_ms = now;
}

void
mp_note_fault (struct mp_retention *retention, size_t size)
{
  if (!retention->purged)
    return;
  expire_purge (retention, mp_now_ms ());
  size = lesser (size, retention->purged);
  retention->purged -= size;
  retention->refaulted += size;
}

void
mp_advance_interval (struct mp_retention *retention)
{
  uint64_t now = mp_now_ms ();
  if (now - retention->interval_start_ms < INTERVAL_MS)
    return;
  retention->interval_start_ms = now;
  retention->refaulted = lesser (retention->refaulted,
                                 2 * (retention->peak[0] - retention->trough));
  retention->peak[1] = retention->peak[0];
  retention->peak[0] = retention->trough = retention->used;
  retention->largest[1] = retention->largest[0];
  retention->largest[0] = 0;
}

struct mp_dirty_limits
mp_dirty_limits (struct mp_retention *retention, unsigned arenas,
                 size_t threads)
{
  mp_advance_interval (retention);
  size_t base = greater (mp_base_dirty_limit (retention), mp_trim_threshold);
  size_t peak = greater (retention->peak[0], retention->peak[1]);
  size_t largest = greater (retention->largest[0], retention->largest[1]);
  /* Dirty pages that fit no request must not raise the peak by much.  */
  size_t kept
      = lesser (retention->refaulted, peak + peak / 2 - retention->used);
  size_t buffers
      = 2 * lesser ((threads + arenas - 1) / arenas, THREADS_PER_ARENA);
  size_t surplus = retention->overflowed
                       ? 0
                       : greater (SURPLUS_BYTES / arenas, buffers * largest)
                             + retention->used;
  return (struct mp_dirty_limits){ .all = base + kept,
                                   .surplus = base + lesser (kept, surplus),
                                   .batch
                                   = mp_base_dirty_limit (retention) / 2 };
}

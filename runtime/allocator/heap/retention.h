/* SPDX-License-Identifier: MIT */
/* retention.h -- how many dirty bytes a page heap keeps for reuse.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_RETENTION_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_RETENTION_H
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Sizes are in bytes.  */
struct mp_retention
{
  /* The pages that have live blocks.  */
  size_t used;
  /* What was purged in the burst that ended at PURGED_MS, and has not been
     needed again.  */
  size_t purged;
  /* What was needed again at once, and so is worth keeping.  */
  size_t refaulted;
  uint64_t purged_ms, interval_start_ms;
  /* The least and the most that was used in this interval, and its largest
     freed block.  The second elements are for the interval before.  */
  size_t trough, peak[2], largest[2];
  /* Whether more has been freed than may be kept, and nothing used since.  */
  bool overflowed;
};

struct mp_dirty_limits
{
  /* For all dirty pages, and for those that are in no hole between live
     blocks.  */
  size_t all, surplus;
  /* A purge goes this far below a limit, so that it works in batches.  */
  size_t batch;
};

/* What every page heap is to keep, as mallopt or an option has asked.  */
extern _Atomic size_t mp_trim_threshold;
#define MP_NEVER_TRIM (SIZE_MAX / 4)

/* Return a coarse time.  */
extern uint64_t mp_now_ms (void);

/* Note that SIZE more bytes, or fewer, are in use.  */
static inline void
mp_note_use (struct mp_retention *retention, size_t size)
{
  retention->used += size;
  retention->overflowed = false;

  if (retention->used > retention->peak[0])
    retention->peak[0] = retention->used;
}

static inline void
mp_note_disuse (struct mp_retention *retention, size_t size)
{
  retention->used -= size;
  if (retention->used < retention->trough)
    retention->trough = retention->used;
}

/* Note that a large block of SIZE has been freed.  */
extern void mp_note_large_free (struct mp_retention *retention, size_t size);

/* Note that SIZE bytes have gone back to the system, or are needed from it. */
extern void mp_note_purge (struct mp_retention *retention, size_t size);
extern void mp_note_fault (struct mp_retention *retention, size_t size);

/* Return what any page heap may keep, whatever its history.  */
static inline size_t
mp_base_dirty_limit (const struct mp_retention *retention)
{
  enum
  {
    LEAST = 1 << 20,
    /* A growing heap has the rest of a huge page, and of a chunk for each
       bin.  */
    GROWING = 3 << 20,
    USED_DIVISOR = 8
  };
  size_t used = retention->used;
  return LEAST + (used < GROWING ? used : GROWING) + used / USED_DIVISOR;
}

/* Start a new interval of RETENTION, if that is due.  */
extern void mp_advance_interval (struct mp_retention *retention);

/* Return the limits for one page heap, in a process with ARENAS and
   THREADS.  */
extern struct mp_dirty_limits mp_dirty_limits (struct mp_retention *retention,
                                               unsigned arenas,
                                               size_t threads);

#pragma GCC visibility pop
#endif

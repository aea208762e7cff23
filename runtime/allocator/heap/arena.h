/* SPDX-License-Identifier: MIT */
/* arena.h -- the chunks and the page heaps that one lock protects, and the
   arenas of the process.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_ARENA_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_ARENA_H
#include "runtime/allocator/heap/bins.h"
#include "runtime/allocator/heap/page-heap.h"
#include <pthread.h>
#include "runtime/common/support/macros.h"

#pragma GCC visibility push(hidden)

/* The lists of a bin's chunks, in the order in which they are allocated
   from.  */
enum mp_chunk_list
{
  /* The one chunk whose groups are being handed out.  */
  MP_CURRENT,
  MP_PARTIAL,
  /* At least half of the blocks are free, so another pool may take it.  */
  MP_MOSTLY_FREE,
  /* Too few blocks are free to be worth a search.  */
  MP_FULL,
  MP_CHUNK_LISTS
};

struct mp_arena
{
  pthread_mutex_t lock;
  /* The CPU that last had the lock, how often that has changed, and when
     that was last counted.  */
  int cpu;
  unsigned handovers;
  uint64_t handover_ms;
  /* The second is the cold one.  */
  struct mp_page_heap page_heaps[2];
  /* The bytes of the large blocks of each heap that has some.  */
  size_t large[MP_FIRST_POOL];
  /* The most that it has used since its current chunks were scanned.  */
  size_t reviewed_bytes;
  struct mp_link *chunks[MP_BINS][MP_CHUNK_LISTS];
};

/* The heaps whose pages come from the cold page heaps, with a bit for each.
   Start-up may add to them.  */
extern uint32_t mp_cold_page_heaps;
_Static_assert(MP_HEAPS <= 32, "a set of heaps fits 32 bits");

/* Lock and return an arena for this thread to allocate from, or NULL if there
   is no memory for one.  */
extern struct mp_arena *mp_lock_thread_arena (void);

/* Purge the page heaps of ARENA as far as they need it, and unlock it.  */
extern void mp_unlock_arena (struct mp_arena *arena);

extern unsigned mp_arena_count (void);

/* Return the arena with INDEX, or NULL if there are not so many.  */
extern struct mp_arena *mp_arena_at (unsigned index);

/* Lock or unlock all arenas, and keep new ones from being made meanwhile.  */
extern void mp_lock_all_arenas (void);
extern void mp_unlock_all_arenas (void);

/* In a checking build, stop the process unless the spans, lists and sums of
   ARENA agree.  */
extern void mp_verify_arena (struct mp_arena *arena);

/* Do so after some of the calls, since it reads all of the arena.  */
static inline void
mp_verify_now_and_then (struct mp_arena *arena)
{
  static MP_THREAD_LOCAL unsigned calls;
  if (MP_CHECKING && calls++ % 1024 == 0)
    mp_verify_arena (arena);
}

#pragma GCC visibility pop
#endif

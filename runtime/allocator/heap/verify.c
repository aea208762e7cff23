/* SPDX-License-Identifier: MIT */
/* verify.c -- check an arena, in a checking build.  */
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/heap/chunk.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include <stdlib.h>

/* The bytes that the spans of one page heap add up to.  */
struct sums
{
  size_t mapped, used, dirty, surplus, dirty_spans;
};

void
mp_assertion_failed (const char *file, const char *function,
                     const char *condition)
{
  mp_message (file, ": ", function, ": assertion failed: ", condition, NULL);
  abort ();
}

/* Check that the map has SPAN at both its ends.  */
static void
verify_ends (const struct mp_span *span)
{
  MP_ASSERT (span->size
             && ((uintptr_t) span->start | span->size) % mp_page_size () == 0);
  MP_ASSERT (mp_span_at (span->start) == span
             && mp_span_at (span->start + span->size - 1) == span);
}

static void
verify_free_spans (struct mp_page_heap *heap, enum mp_span_state state,
                   bool retired, struct sums *sums)
{
  const struct mp_free_spans *free = &heap->free[state][retired];
  size_t bytes = 0;
  for (size_t index = 0; index < MP_SPAN_LISTS; index++)
    {
      MP_ASSERT (!free->lists[index]
                 == !(free->nonempty[index / 64] >> index % 64 & 1));
      MP_FOR_EACH_LINK (link, free->lists[index])
        {
          const struct mp_span *span = mp_span_of_link (link);
          const struct mp_span *next = mp_span_at (span->start + span->size);
          verify_ends (span);
          MP_ASSERT (span->state == state && span->page_heap == heap
                     && !span->reciprocal);
          MP_ASSERT (mp_span_list (span->size) == index);
          MP_ASSERT (!next || next->page_heap != heap || next->state != state);
          bytes += span->size;
          if (state != MP_SPAN_DIRTY)
            continue;
          sums->dirty_spans++;
          sums->surplus += span->is_hole ? 0 : span->size;
        }
    }
  MP_ASSERT (bytes == free->bytes);
  sums->mapped += bytes;
  sums->dirty += state == MP_SPAN_DIRTY ? bytes : 0;
}

static void
verify_chunk (const struct mp_span *chunk, size_t bin, enum mp_chunk_list list,
              struct sums *sums)
{
  verify_ends (chunk);
  MP_ASSERT (chunk->state == MP_SPAN_CHUNK && chunk->bin == bin
             && chunk->list == list);
  MP_ASSERT (chunk->block_size == mp_class_bytes (mp_class_of_bin (bin))
             && chunk->heap == mp_heap_of_bin (bin));
  MP_ASSERT (list != MP_CURRENT || chunk->link.next == &chunk->link);
  MP_ASSERT (!(chunk->reserved_groups & chunk->empty_groups)
             && !(chunk->clean_pages & chunk->dirty_pages));
  uint32_t unused = chunk->clean_pages | chunk->dirty_pages;
  for (size_t index = 0; index < chunk->capacity; index++)
    {
      uint8_t state = atomic_load_explicit (&chunk->block_states[index],
                                            memory_order_relaxed);
      size_t offset = index * chunk->block_size;
      MP_ASSERT (
          state == MP_BLOCK_FREE
          || (state == MP_BLOCK_LIVE
              && !(chunk->empty_groups >> (index >> chunk->group_bits) & 1)
              && !(unused >> offset / mp_page_size () & 1)
              && !(unused >> (offset + chunk->block_size - 1) / mp_page_size ()
                   & 1)));
    }
  sums->mapped += chunk->size;
  sums->used += chunk->size - __builtin_popcount (unused) * mp_page_size ();
  sums->dirty += __builtin_popcount (chunk->dirty_pages) * mp_page_size ();
  sums->dirty_spans += chunk->dirty_pages != 0;
}

void
mp_verify_arena (struct mp_arena *arena)
{
  if (!MP_CHECKING)
    return;
  struct sums sums[2] = { 0 };
  for (size_t bin = 0; bin < MP_BINS; bin++)
    for (enum mp_chunk_list list = 0; list < MP_CHUNK_LISTS; list++)
      MP_FOR_EACH_LINK (link, arena->chunks[bin][list])
        {
          const struct mp_span *chunk = mp_span_of_link (link);
          MP_ASSERT (chunk->page_heap->arena == arena);
          verify_chunk (chunk, bin, list, &sums[chunk->page_heap->cold]);
        }

  /* Large blocks are in no list, so they are what is left over.  */
  size_t large = 0;
  for (int cold = 0; cold < 2; cold++)
    {
      struct mp_page_heap *heap = &arena->page_heaps[cold];
      struct sums *sum = &sums[cold];
      for (int retired = 0; retired < 2; retired++)
        {
          verify_free_spans (heap, MP_SPAN_CLEAN, retired, sum);
          verify_free_spans (heap, MP_SPAN_DIRTY, retired, sum);
        }
      for (int holes = 0; holes < 2; holes++)
        MP_FOR_EACH_LINK (link, heap->dirty_spans[holes])
          sum->dirty_spans--;
      MP_ASSERT (!sum->dirty_spans && sum->dirty == heap->dirty
                 && sum->surplus == heap->surplus);
      MP_ASSERT (heap->mapped - sum->mapped
                 == heap->retention.used - sum->used);
      large += heap->mapped - sum->mapped;
    }
  MP_ASSERT (large
             == arena->large[MP_DEFAULT_HEAP] + arena->large[MP_COLD_HEAP]);
}

/* SPDX-License-Identifier: MIT */
/* blocks.c -- allocate and free in the arenas.

   No thread owns a chunk.  Each bin hands out the groups of its current chunk
   in the order of their addresses.  A free only counts down, and the thread
   that reaches zero scans the chunk.  That moves it to the list for its
   occupancy, finds its free pages, and frees it if it is empty.  The count is
   set so that a chunk is scanned a few times as it drains.  */
#include "runtime/allocator/heap/blocks.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/heap/arena.h"
#include "runtime/allocator/heap/lock.h"
#include "runtime/common/support/mmap.h"
#include <string.h>

enum
{
  /* A full chunk becomes partial when this part of it is free.  Reusing each
     block at once would take a lock for each.  */
  PARTIAL_DIVISOR = 8,
  /* With more live blocks than this, few pages of a chunk are free.  */
  FEW_BLOCKS = 128,
  /* A chunk that is being freed in order is scanned when this part of its live
     blocks is left.  */
  ORDERED_DIVISOR = 16,
  MIN_ORDERED_GROUP_BITS = 4,
  /* An arena has shrunk when it has lost this part and so many bytes.  */
  SHRINK_DIVISOR = 4,
  MIN_SHRINK_BYTES = 2 << 20,
  /* The files may grow to this many times the live cold bytes, and by so many
     more, before what a fork has made private is reused.  */
  DISK_RATIO = 8,
  SPARE_DISK_BYTES = 64 << 20
};

static void *allocate_block (struct mp_arena *arena, size_t bin, bool filled);
static void review (struct mp_span *chunk);

static inline struct mp_arena *
arena_of (const struct mp_span *span)
{
  return span->page_heap->arena;
}

static inline bool
is_metadata (size_t bin)
{
  return bin < MP_METADATA_BINS + MP_CLASSES;
}

/* The functions from here to the next such comment need the arena's lock.  */

/* Set the threshold of ARENA's cold PAGE_HEAP for the current generation.  */
static void
set_reuse_threshold (const struct mp_arena *arena,
                     struct mp_page_heap *page_heap)
{
  size_t live = arena->large[MP_COLD_HEAP];
  for (size_t bin = 0; bin < MP_BINS; bin++)
    for (enum mp_chunk_list list = MP_PARTIAL;
         list < MP_CHUNK_LISTS
         && mp_cold_page_heaps >> mp_heap_of_bin (bin) & 1;
         list++)
      MP_FOR_EACH_LINK (link, arena->chunks[bin][list])
        live += mp_span_of_link (link)->last_live
                * mp_span_of_link (link)->block_size;
  page_heap->reuse_threshold = DISK_RATIO * live + SPARE_DISK_BYTES;
  page_heap->generation = mp_fork_generation;
}

/* Return the page heap of ARENA for HEAP, which is no file's if ANONYMOUS.  */
static inline struct mp_page_heap *
page_heap_for (struct mp_arena *arena, enum mp_heap heap, bool anonymous)
{
  struct mp_page_heap *page_heap
      = &arena->page_heaps[!anonymous && mp_cold_page_heaps >> heap & 1];
  if (page_heap->cold && page_heap->generation != mp_fork_generation)
    set_reuse_threshold (arena, page_heap);
  return page_heap;
}

/* Put CHUNK in the LIST of BIN.  */
static void
enlist (struct mp_span *chunk, size_t bin, enum mp_chunk_list list)
{
  chunk->bin = bin;
  chunk->list = list;
  atomic_store_explicit (&chunk->heap, mp_heap_of_bin (bin),
                         memory_order_relaxed);
  mp_list_append (&arena_of (chunk)->chunks[bin][list], &chunk->link);
}

static void
delist (struct mp_span *chunk)
{
  mp_list_remove (&arena_of (chunk)->chunks[chunk->bin][chunk->list],
                  &chunk->link);
}

/* Free STATES, which is a block of metadata.  */
static void
free_block_states (void *states)
{
  struct mp_span *chunk = mp_span_at (states);
  _Atomic uint8_t *state;
  if (mp_is_live_block (chunk, states, &state) && mp_push_block (chunk, state))
    review (chunk);
}

static void
free_chunk (struct mp_span *chunk)
{
  void *states
      = is_metadata (chunk->bin) ? NULL : (void *) chunk->block_states;
  delist (chunk);
  mp_disuse_pages (chunk, UINT32_MAX);
  chunk->reciprocal = 0;
  mp_free_span (chunk);
  if (states)
    free_block_states (states);
}

/* Return how many blocks of CHUNK, with OCCUPANCY, are to be freed before the
   next scan.  */
static unsigned
frees_until_scan (const struct mp_span *chunk, struct mp_occupancy occupancy)
{
  unsigned half = chunk->capacity / 2;
  unsigned live = occupancy.live;
  unsigned frees = live > half         ? live - half
                   : live > FEW_BLOCKS ? live - live / 4
                                       : live / 2;
  /* Unless its groups are tiny, that means that it is being freed in order,
     and will soon be empty.  */
  if (occupancy.mixed_groups <= 1
      && chunk->group_bits >= MIN_ORDERED_GROUP_BITS)
    frees = live - live / ORDERED_DIVISOR;
  if (chunk->list == MP_FULL)
    frees = chunk->capacity / PARTIAL_DIVISOR + 1 - occupancy.free;
  /* Frees in a chunk that is also allocated from may never empty a page.  */
  bool drains = live && live < chunk->last_live;
  unsigned least
      = (chunk->list == MP_CURRENT || chunk->reserved_groups) && !drains ? half
                                                                         : 1;
  return frees > least ? frees : least;
}

/* Scan CHUNK and move it on.  The current chunk stays, unless RETIRE.  */
static void
settle (struct mp_span *chunk, bool retire)
{
  struct mp_occupancy occupancy = mp_scan_chunk (chunk);
  if (retire || chunk->list != MP_CURRENT)
    {
      if (occupancy.free == chunk->capacity)
        {
          free_chunk (chunk);
          return;
        }
      enum mp_chunk_list list
          = 2 * occupancy.free >= chunk->capacity ? MP_MOSTLY_FREE
            : occupancy.free > chunk->capacity / PARTIAL_DIVISOR ? MP_PARTIAL
                                                                 : MP_FULL;
      if (list != chunk->list)
        {
          delist (chunk);
          enlist (chunk, chunk->bin, list);
        }
    }
  atomic_store_explicit (&chunk->countdown,
                         frees_until_scan (chunk, occupancy),
                         memory_order_relaxed);
  mp_note_live_blocks (chunk, occupancy.live);
}

static void
review (struct mp_span *chunk)
{
  settle (chunk, false);
}

/* If ARENA has shrunk since the last time, scan its current chunks.  One with
   few blocks may never reach its count.  */
static void
review_current_chunks (struct mp_arena *arena)
{
  size_t used = arena->page_heaps[0].retention.used
                + arena->page_heaps[1].retention.used;
  if (used > arena->reviewed_bytes)
    arena->reviewed_bytes = used;
  if (used + used / SHRINK_DIVISOR + MIN_SHRINK_BYTES > arena->reviewed_bytes)
    return;
  arena->reviewed_bytes = used;
  for (size_t bin = 0; bin < MP_BINS; bin++)
    if (arena->chunks[bin][MP_CURRENT])
      {
        struct mp_span *chunk
            = mp_span_of_link (arena->chunks[bin][MP_CURRENT]);
        chunk->last_live = UINT16_MAX;
        /* An empty one would keep the free spans around it apart.  */
        settle (chunk, !chunk->reserved_groups && !mp_live_blocks (chunk));
      }
}

/* Return a mostly free chunk of another heap of ARENA that BIN can take over,
   or NULL.  It must be of PAGE_HEAP.  */
static struct mp_span *
find_foreign_chunk (struct mp_arena *arena, size_t bin,
                    const struct mp_page_heap *page_heap)
{
  size_t size_class = mp_class_of_bin (bin);
  if (size_class >= MP_SMALL_CLASSES || is_metadata (bin)
      || mp_heap_of_bin (bin) == MP_COLD_HEAP)
    return NULL;
  for (enum mp_heap heap = 0; heap < MP_HEAPS; heap++)
    {
      struct mp_span *chunk = mp_span_of_link (
          arena->chunks[mp_first_bin (heap) + size_class][MP_MOSTLY_FREE]);
      if (chunk && heap != MP_COLD_HEAP && chunk->page_heap == page_heap
          && !chunk->reserved_groups && !mp_is_avoided (chunk))
        return chunk;
    }
  return NULL;
}

/* Return a new chunk of PAGE_HEAP for BIN, or NULL.  */
static struct mp_span *
create_chunk (struct mp_page_heap *page_heap, size_t bin,
              enum mp_density density)
{
  size_t size = mp_class_bytes (mp_class_of_bin (bin));
  void *states = NULL;
  if (!is_metadata (bin)
      && !(states = allocate_block (
               page_heap->arena,
               MP_METADATA_BINS
                   + mp_size_class (mp_block_states_bytes (size), false),
               true)))
    return NULL;
  struct mp_span *chunk
      = mp_allocate_chunk_span (page_heap, mp_chunk_bytes (size), density);
  if (chunk)
    mp_format_chunk (chunk, bin, states);
  else if (states)
    free_block_states (states);
  return chunk;
}

/* Give BIN of ARENA a current chunk, and return it or NULL.  FIRST says that
   it had none.  */
static struct mp_span *
next_chunk (struct mp_arena *arena, size_t bin, bool filled, bool first)
{
  struct mp_page_heap *page_heap
      = page_heap_for (arena, mp_heap_of_bin (bin), is_metadata (bin));
  size_t size = mp_class_bytes (mp_class_of_bin (bin));
  struct mp_link **lists = arena->chunks[bin];
  /* A chunk that is to be avoided counts as full, until its next scan.  */
  for (enum mp_chunk_list list = MP_PARTIAL; list < MP_FULL; list++)
    while (lists[list] && mp_is_avoided (mp_span_of_link (lists[list])))
      {
        struct mp_span *avoided = mp_span_of_link (lists[list]);
        delist (avoided);
        enlist (avoided, bin, MP_FULL);
      }
  /* The last partial chunk is left to drain, or a small heap would find only a
     few blocks in each group.  */
  bool has_partial
      = lists[MP_PARTIAL]
        && (lists[MP_PARTIAL]->next != lists[MP_PARTIAL] || first);
  struct mp_span *chunk
      = mp_span_of_link (lists[has_partial ? MP_PARTIAL : MP_MOSTLY_FREE]);
  /* Pools mix only where the heap would otherwise grow.  */
  if (!chunk && !mp_has_dirty_span (page_heap, mp_chunk_bytes (size)))
    chunk = find_foreign_chunk (arena, bin, page_heap);
  /* Blocks that are no larger than a page put something on every page, but a
     bin with two chunks may leave half of them unused.  */
  bool has_few = !lists[MP_FULL] || lists[MP_FULL]->next == lists[MP_FULL];
  enum mp_density density = first ? MP_SPARSE
                            : !has_few && (filled || size <= mp_page_size ())
                                ? MP_DENSE
                                : MP_UNKNOWN_DENSITY;
  struct mp_span *created
      = chunk ? NULL : create_chunk (page_heap, bin, density);
  if (created)
    chunk = created;
  else if (chunk || (chunk = mp_span_of_link (lists[MP_PARTIAL])))
    delist (chunk);
  else
    return NULL;
  enlist (chunk, bin, MP_CURRENT);
  chunk->next_group = 0;
  atomic_store_explicit (&chunk->countdown, chunk->capacity / 2,
                         memory_order_relaxed);
  return chunk;
}

/* Set CURSOR to a group of BIN in ARENA that has free blocks.  Return its
   chunk, or NULL.  */
static struct mp_span *
find_group (struct mp_arena *arena, size_t bin, bool filled,
            struct mp_cursor *cursor)
{
  struct mp_span *chunk = mp_span_of_link (arena->chunks[bin][MP_CURRENT]);
  while (!chunk || !mp_find_group (chunk, cursor))
    {
      if (chunk)
        settle (chunk, true);
      if (!(chunk = next_chunk (arena, bin, filled, !chunk)))
        break;
    }
  return chunk;
}

static void *
allocate_block (struct mp_arena *arena, size_t bin, bool filled)
{
  struct mp_cursor cursor = { 0 };
  struct mp_span *chunk = find_group (arena, bin, filled, &cursor);
  return chunk ? mp_take_block (chunk, &cursor) : NULL;
}

/* Give up the group of CURSOR in CHUNK.  */
static void
release_group (struct mp_span *chunk, struct mp_cursor *cursor)
{
  mp_unreserve_group (chunk, cursor);
  cursor->free = cursor->count = 0;
}

/* The remaining functions take the locks that they need.  */

void *
mp_allocate_block (size_t bin, bool filled)
{
  struct mp_arena *arena = mp_lock_thread_arena ();
  if (!arena)
    return NULL;
  void *block = allocate_block (arena, bin, filled);
  mp_unlock_arena (arena);
  return block;
}

void
mp_release_cursor (struct mp_cursor *cursor)
{
  struct mp_span *chunk = mp_span_at (cursor->start);
  struct mp_arena *arena = arena_of (chunk);
  mp_lock (&arena->lock);
  release_group (chunk, cursor);
  /* The group's other blocks come next.  */
  chunk->next_group = 0;
  review (chunk);
  mp_unlock_arena (arena);
}

bool
mp_refill_cursor (struct mp_cursor *cursor, size_t bin, bool filled)
{
  struct mp_arena *arena = mp_lock_thread_arena ();
  if (!arena)
    return false;
  struct mp_span *chunk = cursor->count ? mp_span_at (cursor->start) : NULL;
  if (chunk && arena_of (chunk) != arena)
    {
      mp_unlock_arena (arena);
      mp_release_cursor (cursor);
      mp_lock (&arena->lock);
    }
  else if (chunk)
    {
      release_group (chunk, cursor);
      if (chunk->list != MP_CURRENT)
        review (chunk);
    }
  if ((chunk = find_group (arena, bin, filled, cursor)))
    mp_reserve_group (chunk, cursor);
  mp_unlock_arena (arena);
  return chunk;
}

void
mp_review_chunk (struct mp_span *chunk)
{
  struct mp_arena *arena = arena_of (chunk);
  mp_lock (&arena->lock);
  if (chunk->state == MP_SPAN_CHUNK)
    review (chunk);
  review_current_chunks (arena);

  mp_unlock_arena (arena);
}

static inline enum mp_density
large_density (enum mp_heap heap, bool filled)
{
  return filled && heap != MP_COLD_HEAP ? MP_DENSE : MP_UNKNOWN_DENSITY;
}

void *
mp_allocate_large (enum mp_heap heap, size_t size, size_t alignment,
                   bool filled, bool clear, bool anonymous)
{
  struct mp_arena *arena
      = size <= PTRDIFF_MAX / 2 && alignment <= PTRDIFF_MAX / 2
            ? mp_lock_thread_arena ()
            : NULL;
  if (!arena)
    return NULL;
  size = mp_round_up (size + !size, mp_page_size ());
  bool zeros;
  struct mp_span *span = mp_allocate_large_span (
      page_heap_for (arena, heap, anonymous), size, alignment,
      large_density (heap, filled), &zeros);
  if (span)
    {
      atomic_store_explicit (&span->heap, heap, memory_order_relaxed);
      arena->large[heap] += size;
    }
  mp_unlock_arena (arena);
  if (!span)
    return NULL;
  return clear && !zeros ? memset (span->start, 0, size) : span->start;
}

bool
mp_resize_large (struct mp_span *span, size_t size, bool filled)
{
  if (size > PTRDIFF_MAX / 2)
    return false;
  size = mp_round_up (size, mp_page_size ());
  size_t old_size = span->size;
  if (size == old_size)
    return true;
  struct mp_arena *arena = arena_of (span);
  mp_lock (&arena->lock);
  bool resized
      = mp_resize_span (span, size, large_density (span->heap, filled));
  arena->large[span->heap] += span->size - old_size;
  mp_unlock_arena (arena);
  return resized;
}

bool
mp_free_large (struct mp_span *span, const void *ptr)
{
  struct mp_arena *arena = arena_of (span);
  mp_lock (&arena->lock);
  bool valid = span->state == MP_SPAN_LARGE && span->start == ptr;
  if (valid)
    {
      arena->large[span->heap] -= span->size;
      mp_free_span (span);
    }
  mp_unlock_arena (arena);
  return valid;
}

/* Scan all chunks of BIN in ARENA, and free the empty ones.  */
static void
settle_bin (struct mp_arena *arena, size_t bin)
{
  for (enum mp_chunk_list list = 0; list < MP_CHUNK_LISTS; list++)
    {
      /* A scan may move a chunk to another list, or to the end of this
         one.  */
      struct mp_link **chunks = &arena->chunks[bin][list];
      size_t count = 0;
      MP_FOR_EACH_LINK (link, *chunks)
        count++;
      for (; count && *chunks; count--)
        {
          struct mp_span *chunk = mp_span_of_link (*chunks);
          *chunks = chunk->link.next;
          settle (chunk, !mp_live_blocks (chunk));
        }
    }
}

bool
mp_trim_arenas (void)
{
  bool any = false;
  struct mp_arena *arena;
  for (unsigned index = 0; (arena = mp_arena_at (index)); index++)
    {
      mp_lock (&arena->lock);
      /* The metadata comes last, since freeing a chunk frees some.  */
      for (size_t bin = MP_BINS; bin--;)
        settle_bin (arena, bin);
      for (int i = 0; i < 2; i++)
        {
          any |= arena->page_heaps[i].dirty != 0;
          mp_purge_all (&arena->page_heaps[i]);
        }
      mp_verify_arena (arena);
      mp_unlock_arena (arena);
    }
  return any;
}

void
mp_purge_cold_pages (void)
{
  struct mp_arena *arena;
  for (unsigned index = 0; (arena = mp_arena_at (index)); index++)
    if (mp_try_lock (&arena->lock))
      {
        mp_purge_unless_reused (&arena->page_heaps[1]);
        mp_unlock_arena (arena);
      }
}

/* Add the chunks of BIN in ARENA to TOTALS.  */
static void
count_bin (const struct mp_arena *arena, size_t bin,
           struct mp_heap_totals *totals)
{
  for (enum mp_chunk_list list = 0; list < MP_CHUNK_LISTS; list++)
    MP_FOR_EACH_LINK (link, arena->chunks[bin][list])
      {
        const struct mp_span *chunk = mp_span_of_link (link);
        if (!is_metadata (bin))
          totals->live[chunk->heap]
              += mp_live_blocks (chunk) * chunk->block_size;
        totals->used[chunk->heap]
            += chunk->size
               - mp_count_bits (chunk->clean_pages | chunk->dirty_pages)
                     * mp_page_size ();
      }
}

struct mp_heap_totals
mp_heap_totals (void)
{
  struct mp_heap_totals totals = { 0 };
  struct mp_arena *arena;
  for (unsigned index = 0; (arena = mp_arena_at (index)); index++)
    {
      mp_lock (&arena->lock);
      for (size_t bin = 0; bin < MP_BINS; bin++)
        count_bin (arena, bin, &totals);
      for (enum mp_heap heap = 0; heap < MP_FIRST_POOL; heap++)
        {
          totals.live[heap] += arena->large[heap];
          totals.used[heap] += arena->large[heap];
        }
      totals.dirty += arena->page_heaps[0].dirty + arena->page_heaps[1].dirty;
      mp_unlock_arena (arena);
    }
  return totals;
}

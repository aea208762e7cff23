/* SPDX-License-Identifier: MIT */
/* page-heap.c -- allocate and free spans.

   Free spans are in lists by size.  Neighbours are merged if both are dirty or
   both clean, and a request takes dirty pages before any others.  The pages of
   a chunk are dirty too while no live block is on them.  Purging goes by least
   recent use, as far as retention.c says.  */
#include "runtime/allocator/heap/page-heap.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/heap/system.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"

enum
{
  /* A smaller heap gets no huge pages, since one would be much of it.  */
  MIN_HUGE_HEAP_BYTES = 2 * MP_HUGE_PAGE_BYTES,
  /* A free span of this size is unmapped when it is purged.  */
  UNMAPPED_BYTES = MP_HUGE_PAGE_BYTES,
  MAX_HOLE_BYTES = 32 << 20,
  /* Copying a smaller block is cheaper than splitting its mapping.  */
  MIN_REMAPPED_BYTES = 256 << 10,
  /* How many spans of about the right size a search looks at.  */
  MAX_MISFITS = 8,
  /* A huge page is restored when at most this much of it is not in use.  */
  MAX_ABSENT_BYTES = MP_HUGE_PAGE_BYTES / 8,
  /* The limits are computed anew after this many operations.  */
  CHECK_INTERVAL = 16,
  SPAN_BATCH_BYTES = 64 << 10
};

/* Make sure that HEAP has the descriptors for one operation, which then cannot
   fail halfway.  Return whether it has.  */
static bool
reserve_descriptors (struct mp_page_heap *heap)
{
  enum
  {
    NEEDED = 3
  };
  if (heap->new_spans_end - heap->new_spans >= NEEDED)
    return true;
  struct mp_span *batch = mp_alloc_pages (SPAN_BATCH_BYTES);
  if (!batch)
    {
      size_t count = 0;
      MP_FOR_EACH_LINK (link, heap->unused_spans)
        if (++count == NEEDED)
          return true;
      return false;
    }
  heap->new_spans = batch;
  heap->new_spans_end = batch + SPAN_BATCH_BYTES / sizeof *batch;
  return true;
}

/* Return a span of HEAP with STATE for the SIZE bytes at START.  It is in no
   list, and not in the map.  */
static struct mp_span *
new_span (struct mp_page_heap *heap, char *start, size_t size,
          enum mp_span_state state)
{
  struct mp_span *span = mp_span_of_link (heap->unused_spans);
  if (span)
    mp_list_remove (&heap->unused_spans, &span->link);
  else
    {
      span = heap->new_spans++;
      span->page_heap = heap;
    }
  span->start = start;
  span->size = size;
  span->state = state;
  span->generation = mp_fork_generation;
  return span;
}

static void
delete_span (struct mp_span *span)
{
  span->state = MP_SPAN_UNUSED;
  mp_list_prepend (&span->page_heap->unused_spans, &span->link);
}

/* Cut SPAN, which is not in the map, after SIZE bytes.  Return the rest.  */
static struct mp_span *
split (struct mp_span *span, size_t size)
{
  MP_ASSERT (size && size < span->size);
  struct mp_span *rest = new_span (span->page_heap, span->start + size,
                                   span->size - size, span->state);
  rest->generation = span->generation;
  span->size = size;
  return rest;
}

size_t
mp_span_list (size_t size)
{
  /* There are 8 lists to each doubling.  */
  size_t units = size >> MP_MAP_UNIT_BITS;
  size_t shift = units < 16 ? 0 : 60 - __builtin_clzll (units);
  size_t index = 8 * shift + (units >> shift);
  return index < MP_SPAN_LISTS ? index : MP_SPAN_LISTS - 1;
}

/* Return the span of HEAP that starts or ends with ADDRESS, or NULL.  */
static struct mp_span *
neighbour (const struct mp_page_heap *heap, const char *address)
{
  struct mp_span *span = mp_span_at (address);
  return span && span->page_heap == heap ? span : NULL;
}

/* Return the largest hole that SPAN, which may be NULL, can border on.  A
   chunk may have no more than a thread's group.  */
static inline size_t
hole_limit (const struct mp_span *span)
{
  if (!span || span->state <= MP_SPAN_DIRTY)
    return 0;
  return span->state == MP_SPAN_LARGE || span->last_live ? MAX_HOLE_BYTES
                                                         : UNMAPPED_BYTES;
}

/* Return whether the free SPAN lies between live blocks.  */
static bool
is_hole (const struct mp_span *span)
{
  return span->size < hole_limit (neighbour (span->page_heap, span->start - 1))
         && span->size < hole_limit (
                neighbour (span->page_heap, span->start + span->size));
}

static inline bool
is_private (const struct mp_span *span)
{
  return span->page_heap->cold && span->generation != mp_fork_generation;
}

static inline bool
avoids_private (const struct mp_page_heap *heap)
{
  return heap->mapped < heap->reuse_threshold && !mp_file_failure ();
}

bool
mp_is_avoided (const struct mp_span *span)
{
  return is_private (span) && avoids_private (span->page_heap);
}

/* Put the free SPAN in the lists and the map.  */
static void
enlist (struct mp_span *span)
{
  struct mp_page_heap *heap = span->page_heap;
  span->is_retired = is_private (span);
  struct mp_free_spans *free = &heap->free[span->state][span->is_retired];
  size_t index = mp_span_list (span->size);
  mp_list_prepend (&free->lists[index], &span->link);
  free->nonempty[index / 64] |= (uint64_t) 1 << index % 64;
  free->bytes += span->size;
  if (span->state == MP_SPAN_DIRTY)
    {
      span->is_hole = is_hole (span);
      mp_list_append (&heap->dirty_spans[span->is_hole], &span->dirty_link);
      heap->dirty += span->size;
      heap->surplus += span->is_hole ? 0 : span->size;
    }
  mp_set_map (span, span, false);
}

/* Take the free SPAN out of the lists and the map.  */
static void
delist (struct mp_span *span)
{
  MP_ASSERT (span->state <= MP_SPAN_DIRTY);
  struct mp_page_heap *heap = span->page_heap;
  struct mp_free_spans *free = &heap->free[span->state][span->is_retired];
  size_t index = mp_span_list (span->size);
  mp_list_remove (&free->lists[index], &span->link);
  if (!free->lists[index])
    free->nonempty[index / 64] &= ~((uint64_t) 1 << index % 64);
  free->bytes -= span->size;
  if (span->state == MP_SPAN_DIRTY)
    {
      mp_list_remove (&heap->dirty_spans[span->is_hole], &span->dirty_link);
      heap->dirty -= span->size;
      heap->surplus -= span->is_hole ? 0 : span->size;
    }
  mp_set_map (span, NULL, false);
}

/* Add to SPAN, which is in no list, the neighbours that have its state.  */
static void
merge (struct mp_span *span)
{
  struct mp_span *sides[]
      = { neighbour (span->page_heap, span->start - 1),
          neighbour (span->page_heap, span->start + span->size) };
  for (int i = 0; i < 2; i++)
    if (sides[i] && sides[i]->state == span->state)
      {
        delist (sides[i]);
        span->start = i ? span->start : sides[i]->start;
        span->size += sides[i]->size;
        delete_span (sides[i]);
      }
}

/* Return a span among FREE with at least SIZE bytes, or NULL.  */
static struct mp_span *
search (const struct mp_free_spans *free, size_t size)
{
  size_t index = mp_span_list (size);
  unsigned misfits = 0;
  MP_FOR_EACH_LINK (link, free->lists[index])
    {
      if (mp_span_of_link (link)->size >= size)
        return mp_span_of_link (link);
      if (++misfits == MAX_MISFITS)
        break;
    }
  for (index++; index < MP_SPAN_LISTS; index = (index | 63) + 1)
    {
      uint64_t larger = free->nonempty[index / 64] >> index % 64;
      if (larger)
        return mp_span_of_link (free->lists[index + __builtin_ctzll (larger)]);
    }
  return NULL;
}

/* Return a span of HEAP with STATE to take SIZE bytes from, or NULL.  */
static struct mp_span *
find_span (struct mp_page_heap *heap, enum mp_span_state state, size_t size)
{
  struct mp_span *span;
  while ((span = search (&heap->free[state][false], size))
         && is_private (span))
    {
      delist (span);
      enlist (span);
    }
  return span || !heap->cold || avoids_private (heap)
             ? span
             : search (&heap->free[state][true], size);
}

bool
mp_has_dirty_span (struct mp_page_heap *heap, size_t size)
{
  return find_span (heap, MP_SPAN_DIRTY, size);
}

/* Return whether SIZE more bytes of HEAP with DENSITY are to get huge
   pages.  */
static bool
wants_huge_pages (const struct mp_page_heap *heap, size_t size,
                  enum mp_density density)
{
  if (mp_options.huge_pages == MP_HUGE_NEVER
      || (heap->cold && (mp_uses_regions || density != MP_DENSE)))
    return false;
  return mp_options.huge_pages == MP_HUGE_ALWAYS
         || (density == MP_DENSE
             && heap->retention.used + size >= MIN_HUGE_HEAP_BYTES);
}

/* Map at least SIZE bytes at ALIGNMENT for HEAP, on HUGE pages or not.  Return
   them as a span that is in no list, or NULL.  */
static struct mp_span *
grow (struct mp_page_heap *heap, size_t size, size_t alignment, bool huge)
{
  /* Regions are limited in number, and each is one mapping.  */
  size_t least = MP_HUGE_PAGE_BYTES
                 + (heap->cold && mp_uses_regions ? heap->mapped / 256 : 0);
  bool shares_huge_page = huge && size < MP_HUGE_PAGE_BYTES;
  size_t mapped = shares_huge_page ? MP_HUGE_PAGE_BYTES
                                   : (least + size - 1) / size * size;
  char *start = mp_system_map (
      mapped,
      huge && alignment < MP_HUGE_PAGE_BYTES ? MP_HUGE_PAGE_BYTES : alignment,
      huge, heap->cold);
  if (!start)
    {
      /* Address space may be limited.  */
      mp_purge_all (heap);
      shares_huge_page = false;
      if (!reserve_descriptors (heap)
          || !(start
               = mp_system_map (mapped = size, alignment, false, heap->cold)))
        return NULL;
    }
  heap->mapped += mapped;
  /* The first store makes all of a huge page resident.  */
  if (shares_huge_page)
    mp_note_fault (&heap->retention, mapped);
  return new_span (heap, start, mapped,
                   shares_huge_page ? MP_SPAN_DIRTY : MP_SPAN_CLEAN);
}

/* Return the free span of HEAP to take SIZE bytes with DENSITY from, or NULL
   to map more.  */
static struct mp_span *
choose_span (struct mp_page_heap *heap, size_t size, enum mp_density density)
{
  struct mp_free_spans *clean = &heap->free[MP_SPAN_CLEAN][false];
  struct mp_span *span
      = density == MP_SPARSE && mp_options.huge_pages != MP_HUGE_ALWAYS

            ? NULL
            : find_span (heap, MP_SPAN_DIRTY, size);
  if (span || !(span = find_span (heap, MP_SPAN_CLEAN, size)))
    return span;
  /* Clean spans have small pages.  They cost only address space, so they can
     wait.  But filling a purged one may make its huge page whole again.  */
  return wants_huge_pages (heap, size, density)
                 && !*mp_small_pages_flag (span->start)
                 && clean->bytes
                        <= MIN_HUGE_HEAP_BYTES + heap->retention.used / 2
             ? NULL
             : span;
}

/* Return SIZE free bytes of HEAP at ALIGNMENT as a span that is in no list, or
   NULL.  */
static struct mp_span *
take_span (struct mp_page_heap *heap, size_t size, size_t alignment,
           enum mp_density density)
{
  if (!reserve_descriptors (heap))
    return NULL;
  size_t padding
      = alignment > mp_page_size () ? alignment - mp_page_size () : 0;
  struct mp_span *span = choose_span (heap, size + padding, density);
  if (span)
    delist (span);
  else if (!(span = grow (heap, size, alignment,
                          wants_huge_pages (heap, size, density))))
    return NULL;

  size_t lead = -(uintptr_t) span->start & (alignment - 1);
  if (lead)
    {
      struct mp_span *front = span;
      span = split (front, lead);
      enlist (front);
    }
  if (span->size > size)
    {
      struct mp_span *rest = split (span, size);
      merge (rest);
      enlist (rest);
    }
  return span;
}

static inline uint32_t
all_pages (const struct mp_span *chunk)
{
  return ((uint64_t) 1 << chunk->size / mp_page_size ()) - 1;
}

static inline size_t
bytes_of (uint32_t pages)
{
  return mp_count_bits (pages) * mp_page_size ();
}

/* Make PAGES the dirty ones of CHUNK, by adding some or by removing some.  */
static void
set_dirty_pages (struct mp_span *chunk, uint32_t pages)
{
  struct mp_page_heap *heap = chunk->page_heap;
  uint32_t added = pages & ~chunk->dirty_pages;
  if (chunk->dirty_pages && (added || !pages))
    mp_list_remove (&heap->dirty_spans[true], &chunk->dirty_link);
  if (added)
    mp_list_append (&heap->dirty_spans[true], &chunk->dirty_link);
  heap->dirty
      += added ? bytes_of (added) : -bytes_of (chunk->dirty_pages & ~pages);
  chunk->dirty_pages = pages;
}

/* Return the bytes of SPAN that may not be resident.  */
static size_t
absent_bytes (const struct mp_span *span)
{
  if (span->state == MP_SPAN_CHUNK
      && (span->is_dense || span->block_size <= mp_page_size ()))
    return bytes_of (span->clean_pages);
  return span->state == MP_SPAN_DIRTY
                 || (span->state == MP_SPAN_LARGE && span->is_dense)
             ? 0
             : span->size;
}

/* SPAN has just been filled.  If a purge has broken up the huge page of its
   start, and nearly all of that is now in use again, restore it.  Otherwise a
   heap that shrinks and grows would lose them all in time.  */
static void
restore_huge_page (struct mp_span *span)
{
  struct mp_page_heap *heap = span->page_heap;
  char *start = mp_huge_page_at (span->start);
  char *end = start + MP_HUGE_PAGE_BYTES;
  if (!*mp_small_pages_flag (start) || !wants_huge_pages (heap, 0, MP_DENSE))
    return;
  size_t absent = absent_bytes (span);

  struct mp_span *last = span;
  while (absent <= MAX_ABSENT_BYTES && last->start + last->size < end)
    if (!(last = neighbour (heap, last->start + last->size)))
      return;
    else
      absent += absent_bytes (last);
  while (absent <= MAX_ABSENT_BYTES && span->start > start)
    if (!(span = neighbour (heap, span->start - 1)))
      return;
    else
      absent += absent_bytes (span);
  if (absent > MAX_ABSENT_BYTES)
    return;

  for (; span && span->start < end;
       span = neighbour (heap, span->start + span->size))
    if (span->state == MP_SPAN_CLEAN)
      {
        delist (span);
        span->state = MP_SPAN_DIRTY;
        merge (span);
        enlist (span);
      }
    else if (span->state == MP_SPAN_CHUNK && span->clean_pages)
      {
        set_dirty_pages (span, span->dirty_pages | span->clean_pages);
        span->clean_pages = 0;
      }
  mp_system_collapse (start);
}

/* Start using all of SPAN, which was free, for a large block.  Return whether
   it holds only zeros.  */
static bool
use_span (struct mp_span *span)
{
  struct mp_page_heap *heap = span->page_heap;
  mp_note_use (&heap->retention, span->size);
  if (span->state == MP_SPAN_DIRTY)
    return false;
  mp_note_fault (&heap->retention, span->size);
  return mp_system_commit (span->start, span->size, heap->cold);
}

/* Make SPAN a large block.  memprof_is_cold takes any address within one.  */
static void
enter_large (struct mp_span *span)
{
  span->state = MP_SPAN_LARGE;
  span->block_size = span->size;
  mp_set_map (span, span, span->page_heap->cold);
}

struct mp_span *
mp_allocate_large_span (struct mp_page_heap *heap, size_t size,
                        size_t alignment, enum mp_density density, bool *zeros)
{
  struct mp_span *span = take_span (heap, size, alignment, density);
  if (span)
    {
      *zeros = use_span (span);
      span->is_dense = density == MP_DENSE;
      enter_large (span);
      if (*zeros && span->is_dense)
        restore_huge_page (span);
    }
  return span;
}

/* Add the free pages after the large block SPAN until it has SIZE bytes.
   Return whether there are enough.  */
static bool
extend (struct mp_span *span, size_t size)
{
  struct mp_span *next = neighbour (span->page_heap, span->start + span->size);
  size_t more = size - span->size;
  if (!next || next->state > MP_SPAN_DIRTY || next->size < more
      || mp_is_avoided (next))
    return false;
  delist (next);
  if (next->size > more)
    enlist (split (next, more));
  use_span (next);
  delete_span (next);
  mp_set_map (span, NULL, false);
  span->size = size;
  return true;
}

/* Have the kernel move the large block SPAN to SIZE new bytes.  Return whether
   it did.  */
static bool
remap (struct mp_span *span, size_t size, enum mp_density density)
{
  struct mp_page_heap *heap = span->page_heap;
  /* Copying to dirty pages, with room to grow, is cheaper than faulting new
     ones in.  */
  if (heap->cold || span->size < MIN_REMAPPED_BYTES
      || mp_has_dirty_span (heap, size + size / 2))
    return false;
  /* Another arena may get the old addresses at once.  */
  mp_set_map (span, NULL, false);
  size_t more = size - span->size;
  char *start = mp_system_remap (span->start, span->size, size,
                                 wants_huge_pages (heap, more, density));
  if (!start)
    {
      enter_large (span);
      return false;
    }
  span->start = start;
  span->size = size;
  heap->mapped += more;
  mp_note_use (&heap->retention, more);
  mp_note_fault (&heap->retention, more);
  return true;
}

bool
mp_resize_span (struct mp_span *span, size_t size, enum mp_density density)
{
  MP_ASSERT (span->state == MP_SPAN_LARGE && size != span->size);
  if (!reserve_descriptors (span->page_heap))
    return false;
  struct mp_span *rest = NULL;
  if (size < span->size)
    rest = split (span, size);
  else if (!extend (span, size) && !remap (span, size, density))
    return false;
  enter_large (span);
  if (rest)
    mp_free_span (rest);
  return true;
}

struct mp_span *
mp_allocate_chunk_span (struct mp_page_heap *heap, size_t size,
                        enum mp_density density)
{
  struct mp_span *chunk = take_span (heap, size, 1, density);
  if (!chunk)
    return NULL;
  chunk->clean_pages = chunk->state == MP_SPAN_CLEAN ? all_pages (chunk) : 0;
  set_dirty_pages (chunk, all_pages (chunk) & ~chunk->clean_pages);
  chunk->state = MP_SPAN_CHUNK;
  chunk->is_dense = density == MP_DENSE;

  mp_set_map (chunk, chunk, true);
  return chunk;
}

/* Remove the first run from the PAGES of CHUNK.  Return its address, and store
   its SIZE.  */
static char *
take_run (const struct mp_span *chunk, uint32_t *pages, size_t *size)
{
  unsigned first = __builtin_ctz (*pages);
  *size = __builtin_ctzll (~((uint64_t) *pages >> first)) * mp_page_size ();
  *pages &= *pages + (1U << first);
  return chunk->start + first * mp_page_size ();
}

void
mp_use_pages (struct mp_span *chunk, uint32_t pages)
{
  struct mp_page_heap *heap = chunk->page_heap;
  pages &= chunk->clean_pages | chunk->dirty_pages;
  if (!pages)
    return;
  mp_note_use (&heap->retention, bytes_of (pages));
  if (pages & chunk->dirty_pages)
    set_dirty_pages (chunk, chunk->dirty_pages & ~pages);
  pages &= chunk->clean_pages;
  chunk->clean_pages &= ~pages;
  if (pages && !chunk->clean_pages)
    restore_huge_page (chunk);
  for (size_t size; pages;)
    {
      char *start = take_run (chunk, &pages, &size);
      mp_note_fault (&heap->retention, size);
      mp_system_commit (start, size, heap->cold);
    }
}

void
mp_disuse_pages (struct mp_span *chunk, uint32_t pages)
{
  pages &= all_pages (chunk) & ~chunk->clean_pages & ~chunk->dirty_pages;
  if (!pages)
    return;
  mp_note_disuse (&chunk->page_heap->retention, bytes_of (pages));
  set_dirty_pages (chunk, chunk->dirty_pages | pages);
}

void
mp_note_live_blocks (struct mp_span *chunk, unsigned live)
{
  bool emptied = chunk->last_live && !live;
  chunk->last_live = live;
  for (int side = 0; emptied && side < 2; side++)
    {
      struct mp_span *span
          = neighbour (chunk->page_heap,
                       side ? chunk->start + chunk->size : chunk->start - 1);
      if (span && span->state == MP_SPAN_DIRTY && span->is_hole
          && !is_hole (span))
        {
          delist (span);
          enlist (span);
        }
    }
}

static void
purge_chunk (struct mp_span *chunk)
{
  uint32_t pages = chunk->dirty_pages;
  mp_note_purge (&chunk->page_heap->retention, bytes_of (pages));
  set_dirty_pages (chunk, 0);
  chunk->clean_pages |= pages;
  for (size_t size; pages;)
    {
      char *start = take_run (chunk, &pages, &size);
      mp_system_purge (start, size, chunk->page_heap->cold);
    }
}

/* Make SPAN, which is in no list, a clean span or unmap it.  Its pages are
   still to be purged if it is dirty.  */
static void
make_clean (struct mp_span *span)
{
  struct mp_page_heap *heap = span->page_heap;
  char *start = span->start;
  size_t dirty = span->state == MP_SPAN_DIRTY ? span->size : 0;
  span->state = MP_SPAN_CLEAN;
  merge (span);
  bool alone = !neighbour (heap, span->start - 1)
               && !neighbour (heap, span->start + span->size);
  /* A region is unmapped only as a whole.  */
  if ((alone
       || (span->size >= UNMAPPED_BYTES && !(heap->cold && mp_uses_regions)))
      && mp_system_unmap (span->start, span->size, heap->cold))
    {
      heap->mapped -= span->size;
      delete_span (span);
      return;
    }
  if (dirty)
    mp_system_purge (start, dirty, heap->cold);
  enlist (span);
}

void
mp_free_span (struct mp_span *span)
{
  struct mp_page_heap *heap = span->page_heap;
  mp_set_map (span, NULL, span->state == MP_SPAN_CHUNK || heap->cold);
  bool clean = false;
  if (span->state == MP_SPAN_LARGE)
    {
      mp_note_disuse (&heap->retention, span->size);
      mp_note_large_free (&heap->retention, span->size);
    }
  else
    {
      MP_ASSERT (span->state == MP_SPAN_CHUNK
                 && (span->clean_pages | span->dirty_pages)
                        == all_pages (span));
      /* A dirty span is ready for use, but a clean page of a file is not.  */
      if (span->clean_pages && heap->cold && mp_uses_cold_files)
        purge_chunk (span);
      clean = !span->dirty_pages;
      set_dirty_pages (span, 0);
    }
  span->state = clean ? MP_SPAN_CLEAN : MP_SPAN_DIRTY;
  if (clean)
    make_clean (span);
  else
    {
      merge (span);
      enlist (span);
    }
}

/* Purge the dirty SPAN, or of a much larger one about SIZE bytes.  */
static void
purge_span (struct mp_span *span, size_t size)
{
  struct mp_page_heap *heap = span->page_heap;
  delist (span);
  if (span->size > MP_HUGE_PAGE_BYTES && span->size - MP_HUGE_PAGE_BYTES > size
      && reserve_descriptors (heap))
    {
      /* Cutting between huge pages keeps them whole.  */
      size_t kept = span->size - size;
      struct mp_span *front = span;
      span = split (
          front,
          kept - (uintptr_t) (front->start + kept) % MP_HUGE_PAGE_BYTES);
      enlist (front);
    }
  mp_note_purge (&heap->retention, span->size);
  make_clean (span);
}

/* Purge HEAP until it has at most LIMIT dirty bytes.  Holes come last, since
   purging one takes a system call for little, and breaks up a huge page.  But
   the newest other span is likely to be needed next.  */
static void
purge_down_to (struct mp_page_heap *heap, size_t limit)
{
  while (heap->dirty > limit)
    {
      struct mp_link *oldest = heap->dirty_spans[false];
      if (!oldest || (oldest->next == oldest && heap->surplus <= limit / 2))
        oldest = heap->dirty_spans[true];
      struct mp_span *span = mp_span_of_dirty_link (oldest);
      if (span->state == MP_SPAN_CHUNK)
        purge_chunk (span);
      else
        purge_span (span, heap->dirty - limit);
    }
}

void
mp_purge_excess (struct mp_page_heap *heap, unsigned arenas, size_t threads)
{
  /* The limits depend on the time, which is dear to read.  */
  if (heap->dirty <= heap->limits.all && heap->surplus <= heap->limits.surplus
      && ++heap->unchecked % CHECK_INTERVAL)
    return;
  struct mp_dirty_limits limits = heap->limits
      = mp_dirty_limits (&heap->retention, arenas, threads);
  if (heap->surplus > limits.surplus && !heap->retention.overflowed)
    {
      heap->retention.overflowed = true;
      limits = heap->limits
          = mp_dirty_limits (&heap->retention, arenas, threads);
    }
  if (heap->surplus > limits.surplus)
    for (size_t limit = limits.surplus - limits.batch; heap->surplus > limit;)
      purge_span (mp_span_of_dirty_link (heap->dirty_spans[false]),
                  heap->surplus - limit);
  if (heap->dirty > limits.all)
    purge_down_to (heap, limits.all - limits.batch);
}

void
mp_purge_all (struct mp_page_heap *heap)
{
  purge_down_to (heap, 0);
  heap->retention.purged = heap->retention.refaulted = 0;
}

void
mp_purge_unless_reused (struct mp_page_heap *heap)
{
  struct mp_retention *retention = &heap->retention;
  mp_advance_interval (retention);
  purge_down_to (heap, retention->refaulted);
}

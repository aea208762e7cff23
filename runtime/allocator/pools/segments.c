/* SPDX-License-Identifier: MIT */
/* segments.c -- get empty chunks from the system, and give them back.

   Chunks are mapped a segment at a time, which is the size of a huge page.  A
   free chunk is dirty if it may be resident, and otherwise clean.  Any size
   class and thread can take it, for any pool that uses its set of segments.

   A heap may go quiet at any moment, and a thread of our own would make every
   program multithreaded.  So the free that leaves too much dirty memory gives
   it back.  Empty segments go first, since purging part of one breaks up its
   huge page.  */
#include "runtime/allocator/pools/segments.h"
#include "runtime/allocator/cold/pages.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/pools/lock.h"
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* A set of a segment's chunks is a word.  */
#define ALL_CHUNKS UINT64_MAX

enum
{
  SEGMENT_CHUNKS = 64,
  SEGMENT_BYTES = SEGMENT_CHUNKS * MP_CHUNK_BYTES,
  /* This many dirty chunks are always kept.  */
  MIN_KEPT = (4 << 20) / MP_CHUNK_BYTES,
  /* Up to this many more are, if the heap has been growing back at once.  */
  MAX_EXTRA_KEPT = (28 << 20) / MP_CHUNK_BYTES,
  REGROWTH_MS = 1000,
  /* The time without such growth after which they are no longer kept.  */
  FORGET_MS = 10000
};

/* The kinds of segment, in the order in which they supply chunks.  */
enum kind
{
  /* It has dirty chunks, but at least twice as many that are taken.  */
  BUSY,
  /* It has more dirty chunks than that, and some that are taken.  */
  SPARSE,
  /* None of its chunks is taken.  */
  EMPTY,
  /* Its free chunks are all clean.  */
  CLEAN,
  /* It has no free chunk.  */
  EXHAUSTED,
  KINDS
};

struct set
{
  struct mp_link *lists[KINDS];
  size_t taken_chunks, dirty_chunks, extra_kept;
  /* How many chunks have been filled since a segment was last mapped.  */
  size_t filled_chunks;
  /* How many chunks went back to the system in the burst that ended at
     PURGED_MS, and have not been needed again.  */
  size_t purged_chunks;
  uint64_t purged_ms, regrown_ms;
};

struct segment
{
  /* Its place in the list of its kind.  */
  struct mp_link link;
  struct set *set;
  char *start;
  uint64_t free, dirty;
  /* The chunks that are committed in a cold file.  */
  uint64_t committed;
  enum kind kind;
  /* Whether the kernel was last advised to give it a huge page.  */
  bool huge;
};

/* What an element of mp_chunk_root points to.  */
struct leaf
{
  struct mp_chunk chunks[MP_CHUNKS_PER_LEAF];
  struct segment segments[MP_CHUNKS_PER_LEAF / SEGMENT_CHUNKS];
};

pthread_mutex_t mp_segments_lock = PTHREAD_MUTEX_INITIALIZER;
enum mp_huge_pages mp_segment_huge_pages;
MP_THREAD_LOCAL bool mp_holds_all_locks;

/* The lock protects these, and the segments.  */
static struct set sets[MP_SEGMENT_SETS];

static uint64_t
now_ms (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
  return (uint64_t) now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline unsigned
count (uint64_t chunks)
{
  return __builtin_popcountll (chunks);
}

/* Return whether the segments of SET come from cold/pages.c.  */

static bool
has_cold_policy (const struct set *set)
{
  return set == &sets[MP_COLD_SEGMENTS] && mp_has_cold_policy ();
}

static bool
uses_files (const struct set *set)
{
  return set == &sets[MP_COLD_SEGMENTS] && mp_uses_cold_files;
}

/* Return the segment at ADDRESS, which has a leaf.  */

static struct segment *
segment_at (const char *address)
{
  struct leaf *leaf = (struct leaf *) mp_chunk_leaf (address);
  return &leaf->segments[(uintptr_t) address / SEGMENT_BYTES
                         % MP_COUNT_OF (leaf->segments)];
}

static enum kind
kind_of (uint64_t free, uint64_t dirty)
{
  if (!dirty)
    return free ? CLEAN : EXHAUSTED;
  if (free == ALL_CHUNKS)
    return EMPTY;
  return 2 * count (dirty) > count (~free) ? SPARSE : BUSY;
}

/* Give SEGMENT new sets of FREE and DIRTY chunks.  */

static void
update (struct segment *segment, uint64_t free, uint64_t dirty)
{
  struct set *set = segment->set;
  set->dirty_chunks
      = set->dirty_chunks + count (dirty) - count (segment->dirty);
  segment->free = free;
  segment->dirty = dirty;
  enum kind kind = kind_of (free, dirty);
  if (kind == segment->kind)
    return;
  if (segment->kind != EXHAUSTED)
    mp_list_remove (&set->lists[segment->kind], &segment->link);
  if (kind != EXHAUSTED)
    mp_list_append (&set->lists[kind], &segment->link);
  segment->kind = kind;
}

/* Make CHUNKS of SEGMENT free, and DIRTY of them dirty.  If that empties a
   segment with dirty chunks, they all count as such, so that it is unmapped in
   time.  */

static void
free_chunks (struct segment *segment, uint64_t chunks, uint64_t dirty)
{
  chunks |= segment->free;
  dirty |= segment->dirty;
  update (segment, chunks, chunks == ALL_CHUNKS && dirty ? ALL_CHUNKS : dirty);
}

/* Return whether new memory of SET is to get huge pages.  One store makes all
   of such a page resident, so most chunks must be going to be filled.  */

static bool
wants_huge_pages (const struct set *set)
{
  if (has_cold_policy (set))
    return false;
  return mp_segment_huge_pages == MP_HUGE_AUTO
             ? set->filled_chunks >= SEGMENT_CHUNKS / 2
             : mp_segment_huge_pages == MP_HUGE_ALWAYS;
}

static void
advise (struct segment *segment, bool huge)
{
  madvise (segment->start, SEGMENT_BYTES,
           huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  segment->huge = huge;
}

/* Note that SET needs CHUNKS more from the system.  If it has only just
   given them back, keep them next time.  */

static void
note_growth (struct set *set, size_t chunks)
{
  if (!set->purged_chunks)
    return;
  uint64_t now = now_ms ();
  if (now - set->purged_ms > REGROWTH_MS)
    {
      set->purged_chunks = 0;
      return;
    }
  if (chunks > set->purged_chunks)
    chunks = set->purged_chunks;
  set->purged_chunks -= chunks;
  set->extra_kept = set->extra_kept + chunks < MAX_EXTRA_KEPT
                        ? set->extra_kept + chunks
                        : MAX_EXTRA_KEPT;
  set->regrown_ms = now;
}

/* Unmap the segment of SET at START, and return whether it is gone.  */

static bool
unmap_segment (const struct set *set, char *start)
{
  if (!has_cold_policy (set))
    return !munmap (start, SEGMENT_BYTES);
  mp_unmap_cold (start, SEGMENT_BYTES, MP_COLD_SEGMENT);
  return true;
}

/* Map a segment for SET, and return it or NULL.  */

static struct segment *
map_segment (struct set *set)
{
  char *start
      = has_cold_policy (set)
            ? mp_map_cold (SEGMENT_BYTES, SEGMENT_BYTES, MP_COLD_SEGMENT)
            : mp_map_aligned (SEGMENT_BYTES, SEGMENT_BYTES);
  if (!start)
    return NULL;
  if (!mp_chunk_leaf (start))
    mp_chunk_root[mp_root_index ((uintptr_t) start)]
        = mp_alloc_pages (sizeof (struct leaf));
  if (!mp_chunk_leaf (start))
    {
      unmap_segment (set, start);
      return NULL;
    }
  struct segment *segment = segment_at (start);
  *segment = (struct segment){ .set = set, .start = start, .kind = EXHAUSTED };
  advise (segment, wants_huge_pages (set));
  update (segment, ALL_CHUNKS, segment->huge ? ALL_CHUNKS : 0);
  note_growth (set, count (segment->dirty));
  set->filled_chunks = 0;
  return segment;
}

/* Return the segment of SET to take a chunk from, or NULL.  */

static struct segment *
find_segment (struct set *set)
{
  for (int kind = 0; kind < EXHAUSTED; kind++)
    if (set->lists[kind])
      return (struct segment *) set->lists[kind];
  return map_segment (set);
}

struct mp_chunk *
mp_take_chunk (enum mp_segment_set which, bool dense)
{
  struct set *set = &sets[which];
  int saved_errno = errno;
  mp_lock (&mp_segments_lock);
  set->filled_chunks += dense;
  struct mp_chunk *chunk = NULL;
  struct segment *segment = find_segment (set);
  if (segment)
    {
      size_t index
          = __builtin_ctzll (segment->dirty ? segment->dirty : segment->free);
      uint64_t others = ~((uint64_t) 1 << index);
      if (!segment->dirty)
        note_growth (set, 1);
      update (segment, segment->free & others, segment->dirty & others);
      /* The kernel may then join its small pages in the background.  */
      if (!segment->free && !segment->huge && wants_huge_pages (set))
        advise (segment, true);
      set->taken_chunks++;
      char *start = segment->start + index * MP_CHUNK_BYTES;
      if (uses_files (set) && !(segment->committed & ~others))
        {
          mp_commit (start, MP_CHUNK_BYTES, false);
          segment->committed |= ~others;
        }
      chunk = mp_chunk_in_leaf (mp_chunk_leaf (start), start);
      chunk->start = start;
    }
  mp_unlock (&mp_segments_lock);
  errno = saved_errno;
  return chunk;
}

/* Drop the whole pages of the CHUNKS of SET's segment at START.  Return those
   that are still committed in a file.  */

static uint64_t
drop_pages (const struct set *set, char *start, uint64_t chunks)
{
  size_t page = getpagesize ();
  uint64_t kept = 0;
  for (size_t first = 0; first < SEGMENT_CHUNKS; first++)
    {
      size_t end = first;
      uint64_t run = 0;
      for (; end < SEGMENT_CHUNKS && chunks >> end & 1; end++)
        run |= (uint64_t) 1 << end;
      size_t from = (first * MP_CHUNK_BYTES + page - 1) & -page;
      size_t to = end * MP_CHUNK_BYTES & -page;
      if (from < to && !uses_files (set))
        madvise (start + from, to - from, MADV_DONTNEED);
      else if (from < to && !mp_decommit (start + from, to - from))
        kept |= run;
      first = end;
    }
  return kept;
}

/* Give the free chunks of SEGMENT back to the system.  They count as taken
   meanwhile, so that other threads need not wait for the kernel.  */

static void
purge (struct segment *segment)
{
  struct set *set = segment->set;
  char *start = segment->start;
  uint64_t chunks = segment->free;
  uint64_t dropped = uses_files (set) ? chunks & segment->committed : chunks;
  set->purged_chunks += count (segment->dirty);
  set->purged_ms = now_ms ();
  update (segment, 0, 0);
  /* Otherwise the kernel would fill the holes again.  */
  if (chunks != ALL_CHUNKS && segment->huge)
    advise (segment, false);

  mp_unlock (&mp_segments_lock);
  bool unmapped = chunks == ALL_CHUNKS && unmap_segment (set, start);
  if (!unmapped)
    dropped &= ~drop_pages (set, start, dropped);
  mp_lock (&mp_segments_lock);
  if (!unmapped)
    {
      segment->committed &= ~dropped;
      free_chunks (segment, chunks, 0);
    }
}

/* Return a segment of SET to purge, or NULL if it has few enough dirty
   chunks.  */

static struct segment *
find_surplus (struct set *set)
{
  if (set->dirty_chunks <= MIN_KEPT)
    return NULL;
  if (set->extra_kept && now_ms () - set->regrown_ms > FORGET_MS)
    set->extra_kept = 0;
  size_t kept = MIN_KEPT + set->extra_kept;
  if (set->lists[EMPTY] && set->dirty_chunks > kept + set->taken_chunks / 16)
    return (struct segment *) set->lists[EMPTY];
  return set->dirty_chunks > kept + set->taken_chunks / 2
             ? (struct segment *) set->lists[SPARSE]
             : NULL;
}

void
mp_return_chunk (struct mp_chunk *chunk)
{
  int saved_errno = errno;
  mp_lock (&mp_segments_lock);
  struct segment *segment = segment_at (chunk->start);
  struct set *set = segment->set;
  uint64_t bit = (uint64_t) 1
                 << (chunk->start - segment->start) / MP_CHUNK_BYTES;
  free_chunks (segment, bit, bit);
  set->taken_chunks--;
  while ((segment = find_surplus (set)))
    purge (segment);
  mp_unlock (&mp_segments_lock);
  errno = saved_errno;
}

void
mp_purge_segments (enum mp_segment_set which)
{
  struct set *set = &sets[which];
  int saved_errno = errno;
  mp_lock (&mp_segments_lock);
  /* Other threads may go on freeing, so stop after what is dirty now.  */
  size_t most = set->dirty_chunks;
  for (int kind = EMPTY; kind >= BUSY; kind--)
    for (; set->lists[kind] && most; most--)
      purge ((struct segment *) set->lists[kind]);
  set->extra_kept = set->purged_chunks = 0;
  mp_unlock (&mp_segments_lock);
  errno = saved_errno;
}

struct mp_segment_totals
mp_segment_totals (void)
{
  mp_lock (&mp_segments_lock);
  struct mp_segment_totals totals = { 0 };
  for (struct set *set = sets; set < sets + MP_SEGMENT_SETS; set++)
    {
      totals.taken += set->taken_chunks * MP_CHUNK_BYTES;
      totals.dirty += set->dirty_chunks * MP_CHUNK_BYTES;
    }
  mp_unlock (&mp_segments_lock);
  return totals;
}

/* SPDX-License-Identifier: MIT */
/* segments.c -- get empty chunks from the system, and give them back.

   Chunks are mapped a segment at a time, which is the size of a huge page.  A
   free chunk is dirty if it may be resident, and otherwise clean.  Any pool,
   size class and thread can take it.

   A heap may go quiet at any moment, and a thread of our own would make every
   program multithreaded.  So the free that leaves too much dirty memory gives
   it back.  Empty segments go first, since purging part of one breaks up its
   huge page.  */
#include "runtime/allocator/pools/segments.h"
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

struct segment
{
  /* Its place in the list of its kind.  */
  struct mp_link link;
  char *start;
  uint64_t free, dirty;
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
static struct mp_link *lists[KINDS];
static size_t taken_chunks, dirty_chunks, extra_kept;
/* How many chunks have been filled since a segment was last mapped.  */
static size_t filled_chunks;
/* How many chunks went back to the system in the burst that ended at
   PURGED_MS, and have not been needed again.  */
static size_t purged_chunks;
static uint64_t purged_ms, regrown_ms;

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
  dirty_chunks = dirty_chunks + count (dirty) - count (segment->dirty);
  segment->free = free;
  segment->dirty = dirty;
  enum kind kind = kind_of (free, dirty);
  if (kind == segment->kind)
    return;
  if (segment->kind != EXHAUSTED)
    mp_list_remove (&lists[segment->kind], &segment->link);
  if (kind != EXHAUSTED)
    mp_list_append (&lists[kind], &segment->link);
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

/* Return whether new memory is to get huge pages.  One store makes all of such
   a page resident, so most chunks must be going to be filled.  */

static bool
wants_huge_pages (void)
{
  return mp_segment_huge_pages == MP_HUGE_AUTO
             ? filled_chunks >= SEGMENT_CHUNKS / 2
             : mp_segment_huge_pages == MP_HUGE_ALWAYS;
}

static void
advise (struct segment *segment, bool huge)
{
  madvise (segment->start, SEGMENT_BYTES,
           huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  segment->huge = huge;
}

/* Note that the heap needs CHUNKS more from the system.  If it has only just
   given them back, keep them next time.  */

static void
note_growth (size_t chunks)
{
  if (!purged_chunks)
    return;
  uint64_t now = now_ms ();
  if (now - purged_ms > REGROWTH_MS)
    {
      purged_chunks = 0;
      return;
    }
  if (chunks > purged_chunks)
    chunks = purged_chunks;
  purged_chunks -= chunks;
  extra_kept = extra_kept + chunks < MAX_EXTRA_KEPT ? extra_kept + chunks
                                                    : MAX_EXTRA_KEPT;
  regrown_ms = now;
}

/* Map a segment, and return it or NULL.  */

static struct segment *
map_segment (void)
{
  char *start = mp_map_aligned (SEGMENT_BYTES, SEGMENT_BYTES);
  if (!start)
    return NULL;
  if (!mp_chunk_leaf (start))
    mp_chunk_root[mp_root_index ((uintptr_t) start)]
        = mp_alloc_pages (sizeof (struct leaf));
  if (!mp_chunk_leaf (start))
    {
      munmap (start, SEGMENT_BYTES);
      return NULL;
    }
  struct segment *segment = segment_at (start);
  *segment = (struct segment){ .start = start, .kind = EXHAUSTED };
  advise (segment, wants_huge_pages ());
  update (segment, ALL_CHUNKS, segment->huge ? ALL_CHUNKS : 0);
  note_growth (count (segment->dirty));
  filled_chunks = 0;
  return segment;
}

/* Return the segment to take a chunk from, or NULL.  */

static struct segment *
find_segment (void)
{
  for (int kind = 0; kind < EXHAUSTED; kind++)
    if (lists[kind])
      return (struct segment *) lists[kind];
  return map_segment ();
}

struct mp_chunk *
mp_take_chunk (bool dense)
{
  int saved_errno = errno;
  mp_lock (&mp_segments_lock);
  filled_chunks += dense;
  struct mp_chunk *chunk = NULL;
  struct segment *segment = find_segment ();
  if (segment)
    {
      size_t index
          = __builtin_ctzll (segment->dirty ? segment->dirty : segment->free);
      uint64_t others = ~((uint64_t) 1 << index);
      if (!segment->dirty)
        note_growth (1);
      update (segment, segment->free & others, segment->dirty & others);
      /* The kernel may then join its small pages in the background.  */
      if (!segment->free && !segment->huge && wants_huge_pages ())
        advise (segment, true);
      taken_chunks++;
      char *start = segment->start + index * MP_CHUNK_BYTES;
      chunk = mp_chunk_in_leaf (mp_chunk_leaf (start), start);
      chunk->start = start;
    }
  mp_unlock (&mp_segments_lock);
  errno = saved_errno;
  return chunk;
}

/* Drop the whole pages of the CHUNKS of the segment at START.  */

static void
drop_pages (char *start, uint64_t chunks)
{
  size_t page = getpagesize ();
  for (size_t first = 0; first < SEGMENT_CHUNKS; first++)
    {
      size_t end = first;
      while (end < SEGMENT_CHUNKS && chunks >> end & 1)
        end++;
      size_t from = (first * MP_CHUNK_BYTES + page - 1) & -page;
      size_t to = end * MP_CHUNK_BYTES & -page;
      if (from < to)
        madvise (start + from, to - from, MADV_DONTNEED);
      first = end;
    }
}

/* Give the free chunks of SEGMENT back to the system.  They count as taken
   meanwhile, so that other threads need not wait for the kernel.  */

static void
purge (struct segment *segment)
{
  char *start = segment->start;
  uint64_t chunks = segment->free;
  purged_chunks += count (segment->dirty);
  purged_ms = now_ms ();
  update (segment, 0, 0);
  /* Otherwise the kernel would fill the holes again.  */
  if (chunks != ALL_CHUNKS && segment->huge)
    advise (segment, false);

  mp_unlock (&mp_segments_lock);
  bool unmapped = chunks == ALL_CHUNKS && !munmap (start, SEGMENT_BYTES);
  if (!unmapped)
    drop_pages (start, chunks);
  mp_lock (&mp_segments_lock);
  if (!unmapped)
    free_chunks (segment, chunks, 0);
}

/* Return a segment to purge, or NULL if there are few enough dirty chunks.  */

static struct segment *
find_surplus (void)
{
  if (dirty_chunks <= MIN_KEPT)
    return NULL;
  if (extra_kept && now_ms () - regrown_ms > FORGET_MS)
    extra_kept = 0;
  size_t kept = MIN_KEPT + extra_kept;
  if (lists[EMPTY] && dirty_chunks > kept + taken_chunks / 16)
    return (struct segment *) lists[EMPTY];
  return dirty_chunks > kept + taken_chunks / 2
             ? (struct segment *) lists[SPARSE]
             : NULL;
}

void
mp_return_chunk (struct mp_chunk *chunk)
{
  int saved_errno = errno;
  mp_lock (&mp_segments_lock);
  struct segment *segment = segment_at (chunk->start);
  uint64_t bit = (uint64_t) 1
                 << (chunk->start - segment->start) / MP_CHUNK_BYTES;
  free_chunks (segment, bit, bit);
  taken_chunks--;
  while ((segment = find_surplus ()))
    purge (segment);
  mp_unlock (&mp_segments_lock);
  errno = saved_errno;
}

void
mp_purge_segments (void)
{
  int saved_errno = errno;
  mp_lock (&mp_segments_lock);
  /* Other threads may go on freeing, so stop after what is dirty now.  */
  size_t most = dirty_chunks;
  for (int kind = EMPTY; kind >= BUSY; kind--)
    for (; lists[kind] && most; most--)
      purge ((struct segment *) lists[kind]);
  extra_kept = purged_chunks = 0;
  mp_unlock (&mp_segments_lock);
  errno = saved_errno;
}

struct mp_segment_totals
mp_segment_totals (void)
{
  mp_lock (&mp_segments_lock);
  struct mp_segment_totals totals = { .taken = taken_chunks * MP_CHUNK_BYTES,
                                      .dirty = dirty_chunks * MP_CHUNK_BYTES };
  mp_unlock (&mp_segments_lock);
  return totals;
}

/* SPDX-License-Identifier: MIT */
/* evict.c -- find the idle pages of the cold files, and take them out of RAM.

   The accessed bits need privileges.  So a page is watched by unmapping it,
   which leaves it in the page cache.  A use maps it again, by a minor fault.
   If it is still unmapped later, it is mapped in an alias of the file, and
   MADV_PAGEOUT is applied there.  The kernel passes over a page that has two
   mappings, so only idle ones leave.

   A read fault maps the whole window around it, which makes idle neighbours
   look used.  So each window goes through rounds of these steps.

   1. All its pages are watched together.  Most windows end here.
   2. If several stay, each is watched alone, so that no other can fault.  That
   is brief, unless the page has been evicted too early before.
   3. A pause follows, which grows for as long as nothing changes.

   A window whose evicted pages come back sits out a number of steps, which
   doubles each time.  While the program waits for one page after another, the
   kernel is told to read ahead.

   The regions are locked only to read and store the state, and to unmap pages.
   Disk I/O goes through the alias, which is ours whatever becomes of the
   region.  */
#include "runtime/allocator/cold/evict.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/heap/span.h"
#include "runtime/common/support/mmap.h"
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum
{
  /* The lengths of steps.  */
  LONG_TICKS = 2 * MP_TICKS_PER_PERIOD,
  BRIEF_TICKS = 1,
  /* The longest pauses, in long steps.  Watching a page of a private mapping
     costs a read from the disk.  */
  MAX_SHARED_PAUSE = 2,
  MAX_PRIVATE_PAUSE = 16,
  /* How often a slice is searched for pages that others have read.  */
  PROBE_TICKS = 4 * LONG_TICKS,
  MAX_BACKOFF = 31,
  /* Faults are dense once there are so many at every poll, and together this
     part of the evicted pages, within these bounds.  Reading ahead ends after
     some polls without them.  */
  DENSE_FAULTS_PER_POLL = 16,
  DENSE_SHARE = 64,
  MIN_DENSE_FAULTS = 128,
  MAX_DENSE_FAULTS = 4096,
  CALM_POLLS = 4
};

enum step
{
  PAUSE,
  TOGETHER,
  ALONE,
  ALONE_BRIEFLY
};

/* The scan of one region.  */
struct scan
{
  size_t index;
  uint64_t serial;
  /* Its addresses, how many of them are scanned, and a mapping of its file or
     NULL.  */
  char *start;
  size_t size;
  char *alias;
  /* The offset and size of the current slice.  */
  size_t offset, slice_size;
  /* Where the pages of each heap that are found in RAM are counted.  */
  uint64_t *resident;
};

static _Atomic uint64_t evicted_pages, returned_pages;
static _Atomic bool any_watched, any_stuck, blind;
static unsigned ticks;

static inline size_t
window_pages (void)
{
  return MP_WINDOW_BYTES / mp_page_size ();
}

static inline bool
has_page (const struct mp_page_set *set, size_t page)
{
  return set->windows[page / window_pages ()] >> page % window_pages () & 1;
}

/* Find the next run of pages in SET, from the offset *START + *SIZE on.
   Return whether there is one, and store its offset and size.  */

static bool
next_run (const struct mp_page_set *set, size_t *start, size_t *size)
{
  size_t page = mp_page_size ();
  size_t limit = MP_SLICE_WINDOWS * window_pages ();
  size_t first = (*start + *size) / page;
  while (first < limit && !has_page (set, first))
    first++;
  size_t end = first;
  while (end < limit && has_page (set, end))
    end++;
  *start = first * page;
  *size = (end - first) * page;
  return *size;
}

/* Give ADVICE for the pages in SET of the slice at SLICE.  */

static void
advise_set (char *slice, const struct mp_page_set *set, int advice)
{
  for (size_t start = 0, size = 0; next_run (set, &start, &size);)
    madvise (slice + start, size, advice);
}

static inline size_t
slice_windows (const struct scan *scan)
{
  return (scan->slice_size + MP_WINDOW_BYTES - 1) / MP_WINDOW_BYTES;
}

/* Return the pages of the current slice of SCAN that MAPPING has mapped.  */
static struct mp_mapped_pages
mapped_pages (const struct scan *scan, const char *mapping)
{
  struct mp_mapped_pages pages;
  if (!mp_read_page_table (mapping + scan->offset, scan->slice_size, &pages))
    blind = true;
  return pages;
}

/* Evict the cached pages IDLE of the current slice of SCAN, unless they have
   been mapped again.  Leave in IDLE those that are gone.  */
static void
evict (const struct scan *scan, struct mp_page_set *idle)
{
  char *slice = scan->alias + scan->offset;
  size_t first = SIZE_MAX;
  size_t end = 0;
  for (size_t start = 0, size = 0; next_run (idle, &start, &size);
       end = start + size)
    first = end ? first : start;
  if (!end)
    return;
  /* The kernel would only unmap a dirty page.  */
  msync (slice + first, end - first, MS_SYNC);
  /* Advice for a part of a large folio splits it, which unmaps its pages but
     leaves them cached.  MADV_COLD does that first, so that a page which
     MADV_PAGEOUT unmaps has really left.  */
  advise_set (slice, idle, MADV_POPULATE_READ);
  advise_set (slice, idle, MADV_COLD);
  advise_set (slice, idle, MADV_POPULATE_READ);
  advise_set (slice, idle, MADV_PAGEOUT);
  struct mp_page_set stayed = mapped_pages (scan, scan->alias).file;
  for (size_t i = 0; i < MP_SLICE_WINDOWS; i++)
    {
      any_stuck |= (idle->windows[i] & stayed.windows[i]) != 0;
      idle->windows[i] &= ~stayed.windows[i];
    }
}

/* Return the major faults of WHO, as for getrusage.  */
static long
major_faults (int who)
{
  struct rusage usage;
  return getrusage (who, &usage) ? 0 : usage.ru_majflt;
}

/* Return the pages that are cached in the window with INDEX of the current
   slice of SCAN.  Finding out reads the pages TRIED, up to the first that is
   not.  One fault usually maps them all, but not always on a busy disk.  */
static unsigned
probe_window (const struct scan *scan, size_t index, unsigned tried)
{
  char *window = scan->alias + scan->offset + index * MP_WINDOW_BYTES;
  unsigned cached = 0;
  for (bool missed = false; tried && !missed; tried &= (tried - 1) & ~cached)
    {
      char *page = window + __builtin_ctz (tried) * mp_page_size ();
      long faults = major_faults (RUSAGE_THREAD);
      madvise (page, 1, MADV_POPULATE_READ);
      missed = major_faults (RUSAGE_THREAD) > faults;
      if (missed)
        madvise (page, 1, MADV_PAGEOUT);
      cached = mapped_pages (scan, scan->alias).file.windows[index];
    }
  return cached;
}

/* Add to CACHED those of the PAGES of the current slice of SCAN that are
   cached without this process having mapped them.  Unless ALL are to be tried,
   stop at a window that has none.  */
static void
probe (const struct scan *scan, const struct mp_page_set *pages, bool all,
       struct mp_page_set *cached)
{
  for (size_t step = 0; step < MP_SLICE_WINDOWS; step++)
    {
      size_t i = (step + ticks / PROBE_TICKS * 13) % MP_SLICE_WINDOWS;
      unsigned tried = pages->windows[i] & ~cached->windows[i];
      cached->windows[i] |= probe_window (scan, i, tried);
      if (!all && tried && !(cached->windows[i] & tried))
        return;
    }
}

/* Count the pages of WINDOW that have come back, now that it has the RESIDENT
   ones.  */

static void
count_returns (struct mp_window *window, unsigned resident)
{
  int returned = __builtin_popcount (window->evicted & resident);
  returned_pages += returned;
  if (returned && 2 * returned >= __builtin_popcount (window->evicted))
    window->backoff_left = window->backoff
        = (2 * window->backoff + 1) & MAX_BACKOFF;
  window->evicted &= ~resident;
}

/* Update which pages of WINDOW have been evicted too early.  Its step ends
   with the RESIDENT pages, and has evicted those that are GONE.  A page that
   comes back later, as in a scan of all the data, was rightly evicted.  */

static void
note_refaults (struct mp_window *window, unsigned resident, unsigned gone)
{
  bool brief = window->step == ALONE_BRIEFLY;
  window->refaulted |= (window->recent[0] | window->recent[1]) & resident;
  window->refaulted &= ~gone;
  window->recent_ticks += brief ? BRIEF_TICKS : LONG_TICKS;
  if (window->recent_ticks >= MP_TICKS_PER_PERIOD)
    {
      window->recent[1] = brief ? window->recent[0] : 0;
      window->recent[0] = window->recent_ticks = 0;
    }
  if (brief)
    window->recent[0] |= gone;
}

/* End the step of WINDOW, whose resident pages were BEFORE the eviction and
   are AFTER it.  The COPIED ones are in RAM whatever the file has.  */

static void
end_step (struct mp_window *window, unsigned before, unsigned after,
          unsigned copied)
{
  unsigned gone = window->watched & before & ~after & ~copied;
  count_returns (window, before);
  evicted_pages += __builtin_popcount (gone);
  window->evicted |= gone;
  if (window->step == TOGETHER)
    {
      unsigned stayed = window->watched & after;
      window->pending = stayed & (stayed - 1) ? stayed : 0;
    }
  note_refaults (window, before, gone);
  window->pending &= after;
  if (after != window->resident)
    window->pause = window->pause_left = 0;
  window->resident = after;
}

/* Start the next step of WINDOW.  No pause is to be longer than MAX_PAUSE.  */

static void
start_step (struct mp_window *window, unsigned max_pause)
{
  window->ticks = LONG_TICKS;
  if (window->pending)
    {
      window->step = ALONE;
      window->watched = window->pending & -window->pending;
      window->pending &= ~window->watched;
      if (!(window->refaulted & window->watched))
        {
          window->step = ALONE_BRIEFLY;
          window->ticks = BRIEF_TICKS;
        }
      return;
    }
  if (window->step != PAUSE)
    {
      unsigned longer = window->pause ? 2 * window->pause : 1;
      window->pause_left = window->pause;
      window->pause = longer < max_pause ? longer : max_pause;
    }
  if (window->pause_left < window->backoff_left)
    window->pause_left = window->backoff_left;
  window->backoff_left -= window->backoff_left > 0;
  window->step = window->pause_left ? PAUSE : TOGETHER;
  window->watched = window->pause_left ? 0 : window->resident;
  window->pause_left -= window->pause_left > 0;
}

/* Unmap the pages in SET, of the current slice of SCAN, from REGION.  Leave in
   SET those that this may have evicted.  */

static void
watch (const struct scan *scan, const struct mp_region *region,
       struct mp_page_set *set)
{
  size_t page = mp_page_size ();
  struct mp_page_set shared = { 0 };
  for (size_t i = 0; i < scan->slice_size / page; i++)
    if (scan->offset + i * page >= region->private_end && has_page (set, i))
      {
        set->windows[i / window_pages ()] ^= 1U << i % window_pages ();
        shared.windows[i / window_pages ()] |= 1U << i % window_pages ();
      }
  advise_set (region->start + scan->offset, &shared, MADV_DONTNEED);
  /* In a private mapping, that would destroy the program's copies.  */
  advise_set (region->start + scan->offset, set, MADV_PAGEOUT);
}

/* Lock and return the region of SCAN, or return NULL if its file is gone.  */

static struct mp_region *
lock_scanned (const struct scan *scan)
{
  struct mp_region *region = mp_lock_region (scan->index);
  if (!region || region->serial == scan->serial)
    return region;
  mp_unlock_regions ();
  return NULL;
}

/* Give SCAN an alias of the file of REGION, with the same windows.  Return
   whether it has one.  */
static bool
make_alias (struct scan *scan, const struct mp_region *region)
{
  char *place
      = scan->alias ? NULL : mp_map_aligned (scan->size, MP_WINDOW_BYTES);
  if (place)
    scan->alias = mp_map_cold_file (&region->file, place, scan->size);
  return scan->alias;
}

/* Return the pages of the window with INDEX in the current slice of SCAN that
   lie before the offset END.  */
static unsigned
pages_before (const struct scan *scan, size_t index, size_t end)
{
  size_t start = scan->offset + index * MP_WINDOW_BYTES;
  size_t count = end > start ? (end - start) / mp_page_size () : 0;
  return (1U << (count < window_pages () ? count : window_pages ())) - 1;
}

/* Do the work of one tick for the current slice of SCAN.  */
static void
tick_slice (struct scan *scan)
{
  struct mp_region *region = lock_scanned (scan);
  if (!region)
    return;
  struct mp_window *windows = region->windows + scan->offset / MP_WINDOW_BYTES;
  struct mp_page_set watched = { 0 }, unseen = { 0 }, evicted = { 0 },
                     absent = { 0 }, found = { 0 }, idle = { 0 };
  bool due = false;
  for (size_t i = 0; i < slice_windows (scan); i++)
    {
      unsigned unknown
          = pages_before (scan, i, region->private_end) & ~windows[i].resident;
      unseen.windows[i]
          = windows[i].remapped ? unknown & ~windows[i].evicted : 0;
      unsigned tried = ticks % PROBE_TICKS ? 0 : unknown;
      evicted.windows[i] = tried & windows[i].evicted;
      absent.windows[i] = tried & ~windows[i].evicted;
      if (windows[i].read_ahead)
        unseen.windows[i] |= windows[i].evicted & ~windows[i].resident;
      windows[i].remapped = windows[i].read_ahead = false;
      if (!windows[i].ticks || !--windows[i].ticks)
        idle.windows[i] = windows[i].watched & windows[i].resident;
      due |= !windows[i].ticks || unseen.windows[i] || tried;
    }
  due = due && make_alias (scan, region);
  mp_unlock_regions ();
  if (!due)
    return;

  struct mp_mapped_pages mapped = mapped_pages (scan, scan->start);
  if (blind)
    return;
  for (size_t i = 0; i < slice_windows (scan); i++)
    {
      any_watched |= idle.windows[i] != 0;
      idle.windows[i] &= ~mapped.file.windows[i];
    }
  found = mapped.file;
  probe (scan, &unseen, true, &found);
  /* Another process may have read back the pages that this one has evicted, or
     those that were gone when it looked.  Most of the latter were never
     written, so they must not end the search among the former.  */
  probe (scan, &evicted, false, &found);
  probe (scan, &absent, false, &found);
  evict (scan, &idle);
  /* A second mapping would keep the next pages from being unmapped.  */
  madvise (scan->alias + scan->offset, scan->slice_size, MADV_DONTNEED);

  if (!(region = lock_scanned (scan)))
    return;
  for (size_t i = 0; i < slice_windows (scan); i++)
    {
      unsigned before = windows[i].resident | found.windows[i];
      if (windows[i].ticks)
        {
          windows[i].resident = before;
          continue;
        }
      end_step (&windows[i], before, before & ~idle.windows[i],
                mapped.anonymous.windows[i]);
      start_step (&windows[i], pages_before (scan, i, region->private_end)
                                   ? MAX_PRIVATE_PAUSE
                                   : MAX_SHARED_PAUSE);
      watched.windows[i] = windows[i].watched & ~mapped.anonymous.windows[i];
    }
  watch (scan, region, &watched);
  mp_unlock_regions ();
  /* Read them back, so that the program need not wait for those in use.  */
  advise_set (scan->alias + scan->offset, &watched, MADV_WILLNEED);
}

/* Count the pages of the current slice of SCAN that are in RAM, and those that
   have come back.  */
static void
count_slice (struct scan *scan)
{
  struct mp_mapped_pages mapped = mapped_pages (scan, scan->start);
  struct mp_region *region = lock_scanned (scan);
  if (!region)
    return;
  for (size_t i = 0; i < slice_windows (scan); i++)
    {
      unsigned cached = mapped.file.windows[i];
      if (region->file.handle)
        {
          struct mp_window *window
              = &region->windows[scan->offset / MP_WINDOW_BYTES + i];
          cached |= window->resident;
          count_returns (window, cached);
        }
      for (size_t page = 0; page < window_pages (); page++)
        {
          const struct mp_span *span
              = mp_span_at (scan->start + scan->offset + i * MP_WINDOW_BYTES
                            + page * mp_page_size ());
          scan->resident[span && span->state == MP_SPAN_CHUNK ? span->heap
                                                              : MP_COLD_HEAP]
              += ((cached >> page & 1)
                  + (mapped.anonymous.windows[i] >> page & 1))
                 * mp_page_size ();
        }
    }
  mp_unlock_regions ();
}

/* Call VISIT for each slice of each region, or only for those that have a file
   unless the bytes that are RESIDENT in each heap are to be counted.  */
static void
for_each_slice (void (*visit) (struct scan *scan), uint64_t *resident)
{
  for (size_t index = 0; index < mp_region_count (); index++)
    {
      struct mp_region *region = mp_lock_region (index);
      if (!region)
        continue;
      struct scan scan = { .index = index,
                           .serial = region->serial,
                           .start = region->start,
                           .resident = resident,
                           .size = resident              ? region->size
                                   : region->file.handle ? region->shared_end
                                                         : 0 };
      mp_unlock_regions ();
      for (; scan.offset < scan.size; scan.offset += scan.slice_size)
        {
          scan.slice_size = scan.size - scan.offset < MP_SLICE_BYTES
                                ? scan.size - scan.offset
                                : MP_SLICE_BYTES;
          visit (&scan);
        }
      if (scan.alias)
        munmap (scan.alias, scan.size);
    }
}

void
mp_evict_idle_pages (void)
{
  ticks++;
  if (!blind)
    for_each_slice (tick_slice, NULL);
}

/* Have the kernel read ahead in the files if AHEAD, or stop that.  */
static void
set_read_ahead (bool ahead)
{
  for (size_t index = 0; index < mp_region_count (); index++)
    {
      struct mp_region *region = mp_lock_region (index);
      if (!region)
        continue;
      if (region->file.handle)
        {
          madvise (region->start, region->shared_end,
                   ahead ? MADV_NORMAL : MADV_RANDOM);
          for (size_t i = 0; i * MP_WINDOW_BYTES < region->shared_end; i++)
            region->windows[i].read_ahead |= !ahead;
        }
      mp_unlock_regions ();
    }
}

void
mp_poll_faults (void)
{
  static long before, dense;
  static unsigned polls_left;
  long now = major_faults (RUSAGE_SELF) - major_faults (RUSAGE_THREAD);
  long faults = now - before;
  before = now;
  long absent = (long) (evicted_pages - returned_pages);
  dense = faults >= DENSE_FAULTS_PER_POLL && absent ? dense + faults : 0;
  if (dense >= MAX_DENSE_FAULTS
      || (dense >= MIN_DENSE_FAULTS && dense >= absent / DENSE_SHARE)
      || (polls_left && dense))
    {
      if (!polls_left)
        set_read_ahead (true);
      polls_left = CALM_POLLS;
    }
  else if (polls_left && !--polls_left)
    set_read_ahead (false);
}

struct mp_eviction_totals
mp_eviction_totals (void)
{
  struct mp_eviction_totals totals = { 0 };
  for_each_slice (count_slice, totals.resident);
  totals.evicted = evicted_pages * mp_page_size ();
  totals.returned = returned_pages * mp_page_size ();
  totals.watched = any_watched;
  totals.stuck = any_stuck;
  totals.blind = blind;
  return totals;
}

void
mp_clear_eviction_totals (void)
{
  evicted_pages = returned_pages = 0;
  any_watched = any_stuck = blind = false;
}

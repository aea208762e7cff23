/* SPDX-License-Identifier: MIT */
/* evict.c -- find the idle pages of the cold files, and take them out of RAM.

   The accessed bits need privileges, and a daemon may be unable to read /proc.
   So a page is watched by unmapping it, which leaves it in the page cache.  A
   use maps it again, by a minor fault.  Later the page is also mapped in an
   alias of the file, and MADV_PAGEOUT is applied there.  The kernel passes
   over a page that has two mappings, so only idle ones leave.

   A read fault maps the whole window around it, which makes idle neighbours
   look used.  So each window goes through rounds of these steps.

   1. All its pages are watched together.  Most windows end here.
   2. If several stay, each is watched alone, so that no other can fault.  That
   is brief, unless the page has been evicted too early before.
   3. A pause follows, which grows for as long as nothing changes.

   The regions are locked only to read and store the state, and to unmap pages.
   Disk I/O goes through the alias, which is ours whatever becomes of the
   region.  */
#include "runtime/allocator/cold/evict.h"
#include "runtime/allocator/cold/regions.h"
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum
{
  /* The lengths of steps.  */
  LONG_TICKS = 2 * MP_TICKS_PER_PERIOD,
  BRIEF_TICKS = 1,
  /* The longest pauses, in long steps.  Watching a page of a private mapping
     costs a read from the disk.  */
  MAX_SHARED_PAUSE = 2,
  MAX_PRIVATE_PAUSE = 16,
  /* A region is scanned in slices of this many windows.  */
  SLICE_WINDOWS = 32,
  MAX_WINDOW_PAGES = 16
};

enum step
{
  PAUSE,
  TOGETHER,
  ALONE,
  ALONE_BRIEFLY
};

/* A set of the pages of a slice.  */
struct page_set
{
  uint16_t windows[SLICE_WINDOWS];
};

/* The scan of one region.  */
struct scan
{
  size_t index;
  uint64_t serial;
  /* The size of its file, and a mapping of that or NULL.  */
  size_t size;
  char *alias;
  /* The offset and size of the current slice.  */
  size_t offset, slice_size;
};

static _Atomic uint64_t evicted_pages, returned_pages;
static _Atomic bool any_watched, any_stuck;

static inline size_t
window_pages (void)
{
  return MP_WINDOW_BYTES / getpagesize ();
}

static inline bool
has_page (const struct page_set *set, size_t page)
{
  return set->windows[page / window_pages ()] >> page % window_pages () & 1;
}

/* Find the next run of pages in SET, from the offset *START + *SIZE on.
   Return whether there is one, and store its offset and size.  */

static bool
next_run (const struct page_set *set, size_t *start, size_t *size)
{
  size_t page = getpagesize ();
  size_t limit = SLICE_WINDOWS * window_pages ();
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
advise_set (char *slice, const struct page_set *set, int advice)
{
  for (size_t start = 0, size = 0; next_run (set, &start, &size);)
    madvise (slice + start, size, advice);
}

/* Return the resident pages of the current slice of SCAN, as the MAPPING of
   its file has them.  */

static struct page_set
resident_pages (const struct scan *scan, char *mapping)
{
  struct page_set set = { 0 };
  unsigned char flags[SLICE_WINDOWS * MAX_WINDOW_PAGES];
  size_t count = scan->slice_size / getpagesize ();
  size_t per_window = window_pages ();
  if (!mincore (mapping + scan->offset, scan->slice_size, flags))
    for (size_t i = 0; i < count; i++)
      set.windows[i / per_window] |= (flags[i] & 1) << i % per_window;
  return set;
}

/* Remove from SET the pages that are not in OTHER.  Return whether any are
   left.  */

static bool
intersect (struct page_set *set, const struct page_set *other)
{
  unsigned any = 0;
  for (size_t i = 0; i < SLICE_WINDOWS; i++)
    any |= set->windows[i] &= other->windows[i];
  return any;
}

static long
thread_faults (void)
{
  struct rusage usage;
  return getrusage (RUSAGE_THREAD, &usage) ? 0 : usage.ru_minflt;
}

/* Evict those of the resident pages in SET that the program has not mapped.
   They are of the current slice of SCAN.  Return all that stay resident.  */

static struct page_set
evict (const struct scan *scan, struct page_set set)
{
  char *slice = scan->alias + scan->offset;
  advise_set (slice, &set, MADV_POPULATE_READ);
  advise_set (slice, &set, MADV_PAGEOUT);
  struct page_set resident = resident_pages (scan, scan->alias);
  if (!intersect (&set, &resident))
    return resident;

  /* An idle page that is dirty has only been unmapped, so it faults here.
     Pages in use do not, and are no reason to write.  */
  size_t dirty_start = 0;
  size_t dirty_end = 0;
  long faults = thread_faults ();
  for (size_t start = 0, size = 0; next_run (&set, &start, &size);)
    {
      long before = faults;
      madvise (slice + start, size, MADV_POPULATE_READ);
      if ((faults = thread_faults ()) == before)
        continue;
      dirty_start = dirty_end ? dirty_start : start;
      dirty_end = (start + size + MP_WINDOW_BYTES - 1) & -MP_WINDOW_BYTES;
    }
  if (!dirty_end)
    return resident;
  if (dirty_end > scan->slice_size)
    dirty_end = scan->slice_size;
  any_stuck = true;
  msync (slice + dirty_start, dirty_end - dirty_start, MS_SYNC);
  advise_set (slice, &set, MADV_PAGEOUT);
  return resident_pages (scan, scan->alias);
}

/* Count the pages of WINDOW that have come back, now that it has the RESIDENT
   ones.  */

static void
count_returns (struct mp_window *window, unsigned resident)
{
  returned_pages += __builtin_popcount (window->evicted & resident);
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
  window->step = window->pause_left ? PAUSE : TOGETHER;
  window->watched = window->pause_left ? 0 : window->resident;
  window->pause_left -= window->pause_left > 0;
}

/* Unmap the pages in SET, of the current slice of SCAN, from REGION.  Leave in
   SET those that this may have evicted.  */

static void
watch (const struct scan *scan, const struct mp_region *region,
       struct page_set *set)
{
  size_t page = getpagesize ();
  struct page_set shared = { 0 };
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

/* Give SCAN an alias of the file of REGION.  Return whether it has one.  */

static bool
make_alias (struct scan *scan, const struct mp_region *region)
{
  if (!scan->alias)
    scan->alias = mp_map_cold_file (&region->file, NULL, scan->size);
  return scan->alias;
}

static inline size_t
slice_windows (const struct scan *scan)
{
  return (scan->slice_size + MP_WINDOW_BYTES - 1) / MP_WINDOW_BYTES;
}

/* Do the work of one tick for the current slice of SCAN.  */

static void
tick_slice (struct scan *scan)
{
  struct mp_region *region = lock_scanned (scan);
  if (!region)
    return;
  struct mp_window *windows = region->windows + scan->offset / MP_WINDOW_BYTES;
  struct page_set watched = { 0 };
  bool due = false;
  for (size_t i = 0; i < slice_windows (scan); i++)
    if (!windows[i].ticks || !--windows[i].ticks)
      {
        watched.windows[i] = windows[i].watched;
        due = true;
      }
  due = due && make_alias (scan, region);
  mp_unlock_regions ();
  if (!due)
    return;

  struct page_set before = resident_pages (scan, scan->alias);
  struct page_set after = before;
  if (intersect (&watched, &before))
    {
      after = evict (scan, watched);
      any_watched = true;
      /* A second mapping would keep the next pages from being unmapped.  */
      madvise (scan->alias + scan->offset, scan->slice_size, MADV_DONTNEED);
    }

  if (!(region = lock_scanned (scan)))
    return;
  struct page_set copied = { 0 };
  if (scan->offset < region->private_end)
    copied = resident_pages (scan, region->start);
  for (size_t i = 0; i < slice_windows (scan); i++)
    if (!windows[i].ticks)
      {
        bool private
            = scan->offset + i * MP_WINDOW_BYTES < region->private_end;
        end_step (&windows[i], before.windows[i], after.windows[i],
                  copied.windows[i]);
        start_step (&windows[i],
                    private ? MAX_PRIVATE_PAUSE : MAX_SHARED_PAUSE);
        watched.windows[i] = windows[i].watched;
      }
  watch (scan, region, &watched);
  mp_unlock_regions ();
  /* Read them back, so that the program need not wait for those in use.  */
  advise_set (scan->alias + scan->offset, &watched, MADV_WILLNEED);
}

/* Count the pages that have come back to the current slice of SCAN.  */

static void
count_slice (struct scan *scan)
{
  struct mp_region *region = lock_scanned (scan);
  if (!region)
    return;
  struct mp_window *windows = region->windows + scan->offset / MP_WINDOW_BYTES;
  if (make_alias (scan, region))
    {
      struct page_set resident = resident_pages (scan, scan->alias);
      for (size_t i = 0; i < slice_windows (scan); i++)
        count_returns (&windows[i], resident.windows[i]);
    }
  mp_unlock_regions ();
}

/* Call VISIT for each slice of each file.  */

static void
for_each_slice (void (*visit) (struct scan *scan))
{
  for (size_t index = 0; index < mp_region_count (); index++)
    {
      struct mp_region *region = mp_lock_region (index);
      if (!region)
        continue;
      struct scan scan = { .index = index,
                           .serial = region->serial,
                           .size = region->shared_end };
      mp_unlock_regions ();
      for (; scan.offset < scan.size; scan.offset += scan.slice_size)
        {
          scan.slice_size = scan.size - scan.offset;
          if (scan.slice_size > SLICE_WINDOWS * MP_WINDOW_BYTES)
            scan.slice_size = SLICE_WINDOWS * MP_WINDOW_BYTES;
          visit (&scan);
        }
      if (scan.alias)
        munmap (scan.alias, scan.size);
    }
}

void
mp_evict_idle_pages (void)
{
  for_each_slice (tick_slice);
}

struct mp_eviction_totals
mp_eviction_totals (void)
{
  for_each_slice (count_slice);
  uint64_t page = getpagesize ();
  return (struct mp_eviction_totals){ .evicted = evicted_pages * page,
                                      .returned = returned_pages * page,
                                      .watched = any_watched,
                                      .stuck = any_stuck };
}

void
mp_clear_eviction_totals (void)
{
  evicted_pages = returned_pages = 0;
  any_watched = any_stuck = false;
}

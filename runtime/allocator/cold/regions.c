/* SPDX-License-Identifier: MIT */
/* regions.c -- back the cold heap's mappings with files.

   A region starts as anonymous memory.  It gets a file of its own with its
   first commit, and loses it when nothing is committed.  The file is mapped as
   shared, since only then can the kernel write a page out and drop it while
   other threads may store to it.

   Before a fork, a private mapping of the same file takes the place of all
   that has been used.  mremap does that atomically, so no store is lost.  From
   then on no process writes or punches that part of the file.  Its clean pages
   can still leave RAM, but a store makes an anonymous copy, which cannot.  The
   unused rest stays shared in the parent, and is anonymous in the child.

   jemalloc calls us with locks that its own fork handler takes after ours, so
   our lock cannot be held across a fork.  Instead, no region gains or loses a
   file meanwhile, and the other changes are stored in an order that suits a
   child which sees only the first few.  */
#include "runtime/allocator/cold/regions.h"
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  /* Each takes about four of the 65530 mappings that Linux allows.  */
  MAX_REGIONS = 8192
};

bool mp_uses_cold_files;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The lock protects these, and the regions.  */
static struct mp_region *regions;
static _Atomic size_t region_count;
static size_t file_bytes;
static uint64_t last_serial;
/* How many forks are under way, and in which process.  */
static _Atomic unsigned forks;
static _Atomic pid_t forking_process;

static size_t
windows_size (const struct mp_region *region)
{
  return (region->size / MP_WINDOW_BYTES + 1) * sizeof *region->windows;
}

/* Put anonymous memory in the place of the SIZE bytes at START.  Return
   whether that worked.  */

static bool
make_anonymous (char *start, size_t size)
{
  if (mmap (start, size, PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0)
      == MAP_FAILED)
    return false;
  madvise (start, size, MADV_NOHUGEPAGE);
  return true;
}

/* Return whether any of the SIZE bytes at START are locked in RAM.  */

static bool
is_locked (char *start, size_t size)
{
  return syscall (SYS_msync, start, size, MS_INVALIDATE) && errno == EBUSY;
}

/* Unmap all that REGION has of its file, but for the heap's addresses.  */

static void
close_file (struct mp_region *region)
{
  struct mp_cold_file file = region->file;
  region->file.handle = NULL;
  atomic_thread_fence (memory_order_release);
  munmap (file.handle, 1);
  if (region->private_end < region->shared_end)
    munmap (file.spare + region->private_end,
            region->shared_end - region->private_end);
  mp_free_pages (region->windows, windows_size (region));
  file_bytes -= region->size;
}

/* Give REGION a file, if possible.  Nothing of it is committed.  */

static void
attach_file (struct mp_region *region)
{
  if (is_locked (region->start, region->size))
    {
      mp_note_file_failure ("the program has locked its memory", 0);
      return;
    }
  if (!mp_create_cold_file (&region->file, region->size, file_bytes))
    return;
  file_bytes += region->size;
  region->serial = ++last_serial;
  region->private_end = region->used_end = 0;
  region->shared_end = region->size;
  region->has_holes = false;
  region->windows = mp_alloc_pages (windows_size (region));
  if (!region->windows
      || !mp_map_cold_file (&region->file, region->start, region->size))
    {
      mp_note_file_failure ("cannot map a file", ENOMEM);
      close_file (region);
      /* A failed mremap may have unmapped its target.  */
      make_anonymous (region->start, region->size);
    }
}

/* Take the file from REGION, if it has one that is no longer needed.  Return
   whether it did.  */

static bool
detach_unused_file (struct mp_region *region)
{
  if (!region->file.handle || region->committed || forks
      || !make_anonymous (region->start, region->size))
    return false;
  close_file (region);
  return true;
}

/* Move the next SIZE bytes of REGION's spare mapping over the shared one, and
   lock them if LOCKED.  Return whether that worked.  */

static bool
move_spare (struct mp_region *region, size_t size, bool locked)
{
  char *start = region->start + region->private_end;
  char *spare = region->file.spare + region->private_end;
  /* mlockall leaves stale copies of the pages there.  */
  munlock (spare, size);
  if (madvise (spare, size, MADV_DONTNEED)
      || madvise (spare, size, MADV_DOFORK)
      || mremap (spare, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start)
             == MAP_FAILED)
    return false;
  region->private_end += size;
  if (locked)
    mlock (start, size);
  return true;
}

/* Make REGION private up to the offset END.  Return whether that worked.  */

static bool
make_private (struct mp_region *region, size_t end)
{
  size_t page = getpagesize ();
  while (region->private_end < end)
    {
      /* The pages that the program has locked must be locked again.  */
      size_t size = end - region->private_end;
      bool locked;
      while ((locked = is_locked (region->start + region->private_end, size))
             && size > page)
        size = size / 2 & -page;
      if (!move_spare (region, size, locked))
        {
          mp_note_file_failure ("cannot make a file's mapping private", errno);
          return false;
        }
    }
  return true;
}

/* Give ADVICE for the shared part of REGION.  */

static void
advise_shared_part (struct mp_region *region, int advice)
{
  if (region->private_end < region->shared_end)
    madvise (region->start + region->private_end,
             region->shared_end - region->private_end, advice);
}

/* The fork handlers.  */

static void
prepare_fork (void)
{
  int saved_errno = errno;
  pthread_mutex_lock (&lock);
  forking_process = getpid ();
  forks++;
  for (struct mp_region *at = regions; at < regions + region_count; at++)
    /* Otherwise the child's mmap could take those addresses.  */
    if (at->file.handle && make_private (at, at->used_end))
      advise_shared_part (at, MADV_DOFORK);
  pthread_mutex_unlock (&lock);
  errno = saved_errno;
}

static void
resume_parent (void)
{
  int saved_errno = errno;
  pthread_mutex_lock (&lock);
  if (!--forks)
    for (struct mp_region *at = regions; at < regions + region_count; at++)
      if (at->file.handle)
        advise_shared_part (at, MADV_DONTFORK);
  pthread_mutex_unlock (&lock);
  errno = saved_errno;
}

static void
start_child (void)
{
  if (!forks)
    return;
  int saved_errno = errno;
  forks = 0;
  pthread_mutex_init (&lock, NULL);
  for (struct mp_region *at = regions; at < regions + region_count; at++)
    if (at->file.handle && at->private_end < at->shared_end)
      {
        size_t size = at->shared_end - at->private_end;
        make_anonymous (at->start + at->private_end, size);
        /* If live data could not be made private, a crash is better than
           zeros in its place.  */
        if (at->used_end > at->private_end)
          mprotect (at->start + at->private_end, size, PROT_NONE);
        at->shared_end = at->private_end;
      }
  errno = saved_errno;
}

static void
lock_regions (void)
{
  /* Another library's handler may allocate in the child before ours runs.  */
  if (forks && getpid () != forking_process)
    start_child ();
  pthread_mutex_lock (&lock);
}

void
mp_unlock_regions (void)
{
  pthread_mutex_unlock (&lock);
}

/* Return the region that has ADDRESS, or NULL.  */

static struct mp_region *
find_region (const void *address)
{
  static size_t last;
  for (size_t i = 0; i < region_count; i++, last = (last + 1) % region_count)
    if ((uintptr_t) address - (uintptr_t) regions[last].start
        < regions[last].size)
      return &regions[last];
  return NULL;
}

void
mp_add_region (void *start, size_t size)
{
  lock_regions ();
  size_t index = 0;
  while (index < region_count && regions[index].size)
    index++;
  if (index == MAX_REGIONS)
    mp_note_file_failure ("the cold heap has too many mappings", 0);
  else
    {
      regions[index].start = start;
      regions[index].committed = 0;
      atomic_thread_fence (memory_order_release);
      regions[index].size = size;
      region_count += index == region_count;
    }
  mp_unlock_regions ();
}

void
mp_remove_region (void *start)
{
  lock_regions ();
  struct mp_region *region = find_region (start);
  if (region)
    {
      if (region->file.handle)
        {
          advise_shared_part (region, MADV_DONTFORK);
          close_file (region);
        }
      region->size = 0;
    }
  mp_unlock_regions ();
}

/* Return how many of SIZE bytes from OFFSET on are below END.  */

static size_t
part_below (size_t offset, size_t size, size_t end)
{
  return offset >= end ? 0 : size < end - offset ? size : end - offset;
}

/* Commit SIZE bytes from OFFSET on in REGION, which has a file.  Return how
   many of them, from the start, may have old contents.  */

static size_t
commit_in_file (struct mp_region *region, size_t offset, size_t size)
{
  char *start = region->start + offset;
  size_t reused
      = region->has_holes ? part_below (offset, size, region->used_end) : 0;
  size_t stale = part_below (offset, reused, region->private_end);
  size_t punched = part_below (offset, reused, region->shared_end) - stale;
  size_t end = region->used_end;
  if (offset < region->shared_end && offset + size > end)
    end = offset + part_below (offset, size, region->shared_end);
  /* Stores would read these back one by one.  */
  if (stale)
    madvise (start, stale, MADV_WILLNEED);
  /* This reserves disk space as a store would, but fails without a signal.  */
  bool full = punched && madvise (start + stale, punched, MADV_POPULATE_WRITE);
  if (full)
    mp_note_file_failure ("cannot reserve disk space for reuse", 0);
  if (full || forks)
    make_private (region, end);
  region->used_end = end;
  return stale;
}

void
mp_commit (void *start, size_t size, bool clear)
{
  lock_regions ();
  size_t stale = 0;
  struct mp_region *region = find_region (start);
  if (region)
    {
      if (!region->committed && !region->file.handle && !forks)
        attach_file (region);
      region->committed += size;
      if (region->file.handle)
        stale = commit_in_file (region, (char *) start - region->start, size);
    }
  mp_unlock_regions ();
  if (clear)
    memset (start, 0, stale);
}

/* Give back the SIZE bytes at START in REGION, which has a file.  Return
   whether that worked.  If not, their disk space is still reserved.  */

static bool
decommit_in_file (struct mp_region *region, char *start, size_t size)
{
  size_t offset = start - region->start;
  size_t private = part_below (offset, size, region->private_end);
  size_t shared = part_below (offset, size, region->shared_end) - private;
  if (madvise (start, size, MADV_DONTNEED)
      || (shared && madvise (start + private, shared, MADV_REMOVE)))
    return false;
  region->has_holes = true;
  size_t page = getpagesize ();
  for (size_t at = offset; at < offset + size; at += page)
    region->windows[at / MP_WINDOW_BYTES].evicted
        &= ~(1U << at % MP_WINDOW_BYTES / page);
  return true;
}

bool
mp_decommit (void *start, size_t size)
{
  lock_regions ();
  struct mp_region *region = find_region (start);
  if (region)
    region->committed -= size;
  bool done;
  if (region && region->file.handle)
    done = detach_unused_file (region)
           || decommit_in_file (region, start, size);
  else
    done = !madvise (start, size, MADV_DONTNEED);
  if (region && !done)
    region->committed += size;
  mp_unlock_regions ();
  return done;
}

size_t
mp_region_count (void)
{
  return region_count;
}

struct mp_region *
mp_lock_region (size_t index)
{
  lock_regions ();
  struct mp_region *region = &regions[index];
  /* A fork may have kept its last decommit from doing this.  */
  detach_unused_file (region);
  if (region->file.handle && !forks)
    return region;
  mp_unlock_regions ();
  return NULL;
}

void
mp_start_regions (const char *directory, size_t grain)
{
  if (!mp_use_cold_dir (directory))
    return;
  if (grain % getpagesize ())
    mp_note_file_failure ("the system's pages are too large", 0);
  else if (!(regions = mp_alloc_pages (MAX_REGIONS * sizeof *regions))
           || pthread_atfork (prepare_fork, resume_parent, start_child))
    mp_note_file_failure ("cannot start", ENOMEM);
  else
    mp_uses_cold_files = true;
}

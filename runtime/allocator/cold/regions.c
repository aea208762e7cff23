/* SPDX-License-Identifier: MIT */
/* regions.c -- the mappings of the cold page heaps.

   With cold_dir, each region has a file of its own.  The file is mapped as
   shared, since only then can the kernel write a page out and drop it while
   other threads may store to it.

   Before a fork, a private mapping of the same file takes the place of all
   that has been used.  mremap does that atomically, so no store is lost.  From
   then on no process writes or punches that part of the file.  Its clean pages
   can still leave RAM, but a store makes an anonymous copy, which cannot.  The
   unused rest stays shared in the parent, and is anonymous in the child.  */
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/options.h"
#include "runtime/common/io-uring.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum
{
  /* Each takes about four of the 65530 mappings that Linux allows.  */
  MAX_REGIONS = 8192
};

bool mp_uses_regions, mp_uses_cold_files;
_Atomic uint32_t mp_fork_generation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The lock protects these, and the regions.  */
static struct mp_region *regions;
static _Atomic size_t region_count;
static _Atomic size_t file_bytes;
static uint64_t last_serial;
static uint64_t holder_signals;

/* A signal handler may fork, and that needs the lock.  */
static void
lock_regions (void)
{
  uint64_t before;
  syscall (SYS_rt_sigprocmask, SIG_SETMASK, &(uint64_t){ UINT64_MAX }, &before,
           sizeof before);
  pthread_mutex_lock (&lock);
  holder_signals = before;
}

void
mp_unlock_regions (void)
{
  uint64_t before = holder_signals;
  pthread_mutex_unlock (&lock);
  syscall (SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof before);
}

static inline void
verify_region (const struct mp_region *region)
{
  MP_ASSERT (!region->file.handle
             || (region->private_end <= region->shared_end
                 && region->used_end <= region->shared_end
                 && region->shared_end <= region->size));
}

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
  munmap (file.handle, 1);
  if (region->private_end < region->shared_end)
    munmap (file.spare + region->private_end,
            region->shared_end - region->private_end);
  mp_free_pages (region->windows, windows_size (region));
  file_bytes -= region->size;
}

/* Give REGION a file, if possible.  */

static void
attach_file (struct mp_region *region)
{
  if (is_locked (region->start, region->size))
    {
      mp_note_file_failure ("the program has locked its memory", 0);
      return;
    }
  if (file_bytes + region->size > mp_options.cold_max)
    {
      mp_note_file_failure ("the files have reached cold_max", 0);
      return;
    }
  if (!mp_create_cold_file (&region->file, region->size, file_bytes))
    return;
  file_bytes += region->size;
  region->shared_end = region->size;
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
      || madvise (spare, size, MADV_DODUMP)
      || mremap (spare, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start)
             == MAP_FAILED)
    return false;
  for (size_t at = region->private_end & -MP_WINDOW_BYTES;
       at < region->private_end + size; at += MP_WINDOW_BYTES)
    region->windows[at / MP_WINDOW_BYTES].remapped = true;
  region->private_end += size;
  if (locked)
    mlock (start, size);
  return true;
}

/* Make REGION private up to the offset END.  Return whether that worked.  */

static bool
make_private (struct mp_region *region, size_t end)
{
  size_t page = mp_page_size ();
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

void
mp_prepare_regions_for_fork (void)
{
  if (!mp_uses_regions)
    return;
  lock_regions ();
  mp_fork_generation += mp_uses_cold_files;
  for (struct mp_region *at = regions; at < regions + region_count; at++)
    /* Otherwise the child's mmap could take those addresses.  */
    if (at->file.handle && make_private (at, at->used_end))
      advise_shared_part (at, MADV_DOFORK);
}

/* Take the shared part of REGION from this process, which is a new child.  */
static void
leave_shared_part (struct mp_region *region)
{
  char *start = region->start + region->private_end;
  size_t size = region->shared_end - region->private_end;
  make_anonymous (start, size);
  /* If live data could not be made private, a crash is better than zeros in
     its place.  */
  if (region->used_end > region->private_end)
    mprotect (start, size, PROT_NONE);
  region->shared_end = region->used_end = region->private_end;
}

void
mp_resume_regions (bool in_child)
{
  if (!mp_uses_regions)
    return;
  for (struct mp_region *at = regions; at < regions + region_count; at++)
    if (at->file.handle && at->private_end < at->shared_end)
      in_child ? leave_shared_part (at)
               : advise_shared_part (at, MADV_DONTFORK);
  mp_unlock_regions ();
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

/* Bind the SIZE bytes at START to the chosen NUMA node, or say why not.  */
static void
bind_to_node (void *start, size_t size)
{
  enum
  {
    WORD_BITS = sizeof (unsigned long) * CHAR_BIT
  };
  static bool warned;
  unsigned long nodes[MP_MAX_NODES / WORD_BITS] = { 0 };
  nodes[mp_options.node / WORD_BITS] = 1UL << mp_options.node % WORD_BITS;
  if (!syscall (SYS_mbind, start, size, MPOL_BIND, nodes, MP_MAX_NODES + 1, 0)
      || warned)
    return;
  warned = true;
  mp_message (
      "MEMPROF_ALLOC_OPTIONS: ignoring node: ", strerrordesc_np (errno),
      "; name a node that has memory, as /sys/devices/system/node/has_memory "
      "lists them",
      NULL);
}

char *
mp_map_region (size_t size, size_t alignment)
{
  lock_regions ();
  size_t index = 0;
  while (index < region_count && regions[index].size)
    index++;
  size_t mapped = size + mp_page_size ();
  char *start
      = index < MAX_REGIONS ? mp_map_aligned (
            mapped, alignment > MP_WINDOW_BYTES ? alignment : MP_WINDOW_BYTES)
                            : NULL;
  if (start)
    {
      madvise (start, mapped, MADV_NOHUGEPAGE);
      regions[index] = (struct mp_region){ .start = start,
                                           .size = size,
                                           .serial = ++last_serial };
      region_count += index == region_count;
      if (mp_uses_cold_files)
        attach_file (&regions[index]);
      else if (mp_options.node != MP_ANY_NODE)
        bind_to_node (start, mapped);
    }
  mp_unlock_regions ();
  return start;
}

bool
mp_unmap_region (char *start)
{
  if (!mp_uses_regions)
    return false;
  lock_regions ();
  struct mp_region *region = find_region (start);
  if (region)
    {
      MP_ASSERT (region->start == start);
      if (region->file.handle)
        close_file (region);
      munmap (start, region->size + mp_page_size ());
      region->size = 0;
    }
  mp_unlock_regions ();
  return region;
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
  if (full)
    make_private (region, end);
  region->used_end = end;
  return stale;
}

bool
mp_commit (char *start, size_t size)
{
  lock_regions ();
  struct mp_region *region = find_region (start);
  MP_ASSERT (region && start + size <= region->start + region->size);
  bool zeros = !region->file.handle
               || !commit_in_file (region, start - region->start, size);
  verify_region (region);
  mp_unlock_regions ();
  return zeros;
}

/* Do as mp_decommit in REGION, which has a file.  */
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
  for (size_t at = offset; at < offset + size; at += mp_page_size ())
    {
      struct mp_window *window = &region->windows[at / MP_WINDOW_BYTES];
      unsigned others = ~(1U << at % MP_WINDOW_BYTES / mp_page_size ());
      window->evicted &= others;
      /* The page cache keeps a page of the private part.  */
      window->resident &= at < offset + private ? UINT_MAX : others;
    }
  return true;
}

bool
mp_decommit (char *start, size_t size)
{
  lock_regions ();
  struct mp_region *region = find_region (start);
  MP_ASSERT (region && start + size <= region->start + region->size);
  verify_region (region);
  bool done = region->file.handle ? decommit_in_file (region, start, size)
                                  : !madvise (start, size, MADV_DONTNEED);
  mp_unlock_regions ();
  return done;
}

/* The kernel pins no page of a shared mapping of a file for long, but from
   Linux 6.5 on it pins the copies in a private one.  */

void
mp_note_kernel_buffer (void *start, size_t size)
{
  if (!mp_uses_cold_files)
    return;
  lock_regions ();
  struct mp_region *region = find_region (start);
  if (region && region->file.handle && size <= region->size)
    {
      size_t end = (char *) start - region->start + size;
      make_private (region, part_below (0, mp_round_up (end, mp_page_size ()),
                                        region->used_end));
    }
  mp_unlock_regions ();
}

size_t
mp_file_bytes (void)
{
  return file_bytes;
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
  if (regions[index].size)
    return &regions[index];
  mp_unlock_regions ();
  return NULL;
}

void
mp_start_regions (void)
{
  bool has_files
      = *mp_options.cold_dir && mp_use_cold_dir (mp_options.cold_dir);
  if (!has_files && mp_options.advice == MP_ADVISE_NONE
      && mp_options.node == MP_ANY_NODE)
    return;
  if (!(regions = mp_alloc_pages (MAX_REGIONS * sizeof *regions)))
    mp_message ("MEMPROF_ALLOC_OPTIONS: ignoring cold_dir, advise and node: ",
                strerrordesc_np (ENOMEM), NULL);
  mp_uses_regions = regions;
  mp_uses_cold_files = regions && has_files;
}

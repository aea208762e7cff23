/* SPDX-License-Identifier: MIT */
/* system.c -- get pages from the kernel, and give them back.  */
#include "runtime/allocator/heap/system.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

/* Return whether SIZE is more than the machine's RAM and swap.  glibc's malloc
   fails then, and the kernel does not check our mappings.  */
static bool
exceeds_memory (size_t size)
{
  struct sysinfo system;
  return size > 64 << 20 && !sysinfo (&system)
         && size / system.mem_unit > system.totalram + system.totalswap;
}

/* Advise the kernel about the SIZE new bytes at START.  If they are neither
   HUGE nor SMALL, the system's policy applies, as with glibc.  */
static void
advise_new_pages (char *start, size_t size, bool huge, bool small)
{
  if (huge || small)
    madvise (start, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  for (char *at = mp_huge_page_at (start); at < start + size;
       at += MP_HUGE_PAGE_BYTES)
    if (*mp_root_entry (at))
      *mp_small_pages_flag (at) = false;
}

char *
mp_system_map (size_t size, size_t alignment, bool huge, bool cold)
{
  int saved_errno = errno;
  char *start = exceeds_memory (size)     ? NULL
                : cold && mp_uses_regions ? mp_map_region (size, alignment)
                                          : mp_map_aligned (size, alignment);
  if (start && !mp_extend_map (start, size, NULL))
    {
      mp_system_unmap (start, size, cold);
      start = NULL;
    }
  if (start && !(cold && mp_uses_regions))
    advise_new_pages (start, size, huge,
                      cold || mp_options.huge_pages == MP_HUGE_NEVER);
  errno = saved_errno;
  return start;
}

bool
mp_system_unmap (char *start, size_t size, bool cold)
{
  int saved_errno = errno;
  /* Splitting a mapping fails if the process has too many.  */
  bool unmapped = (cold && mp_unmap_region (start)) || !munmap (start, size);
  errno = saved_errno;
  return unmapped;
}

/* Keep the kernel from filling the SIZE bytes at START again in the
   background.  The advice covers whole huge pages, which bounds the number of
   mappings.  */
static void
forbid_huge_pages (char *start, size_t size)
{
  bool forbidden = true;
  char *end = mp_huge_page_at (start);
  for (; end < start + size; end += MP_HUGE_PAGE_BYTES)
    forbidden &= *mp_root_entry (end)
                 && atomic_exchange (mp_small_pages_flag (end), true);
  if (!forbidden)
    madvise (mp_huge_page_at (start), end - mp_huge_page_at (start),
             MADV_NOHUGEPAGE);
}

void
mp_system_purge (char *start, size_t size, bool cold)
{
  int saved_errno = errno;
  if (!(cold && mp_uses_regions))
    forbid_huge_pages (start, size);
  /* Locked pages cannot be dropped, but clean ones must read as zeros.  */
  if (cold && mp_uses_cold_files ? !mp_decommit (start, size)
                                 : madvise (start, size, MADV_DONTNEED))
    memset (start, 0, size);
  errno = saved_errno;
}

/* Return whether the administrator allows huge pages.  MADV_COLLAPSE would not
   ask.  */
static bool
has_huge_pages (void)
{
  static _Atomic int known;
  if (!known)
    {
      /* open and read are cancellation points.  */
      char setting[64] = "";
      long fd = syscall (SYS_openat, AT_FDCWD,
                         "/sys/kernel/mm/transparent_hugepage/enabled",
                         O_RDONLY | O_CLOEXEC);
      if (fd >= 0)
        {
          syscall (SYS_read, fd, setting, sizeof setting - 1);
          syscall (SYS_close, fd);
        }
      known = *setting && !strstr (setting, "[never]") ? 1 : -1;
    }
  return known > 0;
}

void
mp_system_collapse (char *start)
{
  int saved_errno = errno;
  *mp_small_pages_flag (start) = false;
  /* Before Linux 6.1 the kernel does the second step in its own time.  */
  if (has_huge_pages () && !madvise (start, MP_HUGE_PAGE_BYTES, MADV_HUGEPAGE))
    madvise (start, MP_HUGE_PAGE_BYTES, MADV_COLLAPSE);
  errno = saved_errno;
}

bool
mp_system_commit (char *start, size_t size, bool cold)
{
  if (!cold || !mp_uses_cold_files)
    return true;
  int saved_errno = errno;
  bool zeros = mp_commit (start, size);
  errno = saved_errno;
  return zeros;
}

char *
mp_system_remap (char *start, size_t size, size_t new_size, bool huge)
{
  /* mremap cannot be undone, so the map must not fail afterwards.  Two leaves
     cover a block of up to one leaf's addresses, and the ends of any.  */
  static struct mp_map_leaf *_Atomic spares[2];
  struct mp_map_leaf *leaves[2];
  for (int i = 0; i < 2; i++)
    if (!(leaves[i] = atomic_exchange (&spares[i], NULL)))
      leaves[i] = mp_alloc_pages (sizeof *leaves[i]);

  int saved_errno = errno;
  char *moved = leaves[0] && leaves[1] && !exceeds_memory (new_size)
                    ? mremap (start, size, new_size, MREMAP_MAYMOVE)
                    : MAP_FAILED;
  if (moved != MAP_FAILED)
    {
      mp_extend_map (moved, 1, &leaves[0]);
      mp_extend_map (moved + new_size - 1, 1, &leaves[1]);
      mp_extend_map (moved, new_size, NULL);
      advise_new_pages (moved, new_size, huge, false);
    }
  for (int i = 0; i < 2; i++)
    mp_free_pages (atomic_exchange (&spares[i], leaves[i]), sizeof *leaves[i]);
  errno = saved_errno;
  return moved == MAP_FAILED ? NULL : moved;
}

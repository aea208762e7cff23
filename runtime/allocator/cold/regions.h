/* SPDX-License-Identifier: MIT */
/* regions.h -- the mappings of the cold page heaps, to which the options
   cold_dir, node and advise apply.  Any thread may call these functions, with
   or without an arena's lock.  They may change errno.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_REGIONS_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_REGIONS_H
#include "runtime/allocator/cold/file.h"
#include "runtime/allocator/cold/page-table.h"
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* What evict.c knows of a window.  The sets have a bit for each page.  */
struct mp_window
{
  /* The pages that are unmapped, to see whether they are in use.  */
  uint16_t watched;
  /* The pages that are yet to be watched one by one.  */
  uint16_t pending;
  /* The pages that have left RAM and have not been seen again.  */
  uint16_t evicted;
  /* The pages that a brief step has evicted in this period and the last.  */
  uint16_t recent[2];
  /* The pages that came back that soon, and so are watched for longer.  */
  uint16_t refaulted;
  /* The pages that were in the page cache at the last step.  */
  uint16_t resident;
  /* The kind of the current step, and the ticks until its end.  */
  uint8_t step, ticks;
  /* The ticks of the steps since RECENT last moved on.  */
  uint8_t recent_ticks;
  /* How many steps the next pause takes, and how many this one has left.  */
  uint8_t pause, pause_left;
  /* The steps that it was left alone for when its pages last came back, and
     those that are left of them.  */
  uint8_t backoff, backoff_left;
  /* Whether a fork has unmapped pages that may not have been seen yet, and
     whether the kernel may have read evicted ones ahead.  */
  bool remapped, read_ahead;
};

struct mp_region
{
  /* Its addresses.  SIZE is 0 in an unused entry.  */
  char *start;
  size_t size;
  /* A number that no other region has had.  */
  uint64_t serial;
  /* The rest is valid if FILE has a handle.  */
  struct mp_cold_file file;
  /* The offsets where the private mapping of the file ends, where the shared
     one that follows it ends, and where the memory that was ever committed
     ends.  */
  size_t private_end, shared_end, used_end;
  /* Whether any part has been decommitted.  */
  bool has_holes;
  struct mp_window *windows;
};

/* Whether any of those options is in force, and whether cold_dir is.  */
extern bool mp_uses_regions, mp_uses_cold_files;

/* The number of forks that have made the files' mappings private.  */
extern _Atomic uint32_t mp_fork_generation;

/* Return the disk space of the files.  */
extern size_t mp_file_bytes (void);

/* Set the first two from the options.  Say why, if cold_dir cannot be
   used.  */
extern void mp_start_regions (void);

/* Return a new region of SIZE uncommitted bytes at ALIGNMENT, or NULL.  The
   page after it is in no heap.  */
extern char *mp_map_region (size_t size, size_t alignment);

/* Unmap the region at START, and return whether there is one.  */
extern bool mp_unmap_region (char *start);

/* Make the SIZE uncommitted bytes at START ready for use, and return whether
   they are zeros.  This cannot fail, since they can always be in RAM.  */
extern bool mp_commit (char *start, size_t size);

/* Give back the RAM and disk space of the SIZE bytes at START.  Return whether
   that worked.  If not, their disk space is still reserved.  */
extern bool mp_decommit (char *start, size_t size);

/* Return a bound on the indexes of regions.  */
extern size_t mp_region_count (void);

/* If there is a region at INDEX, lock the regions and return it.  Otherwise
   return NULL.  */
extern struct mp_region *mp_lock_region (size_t index);
extern void mp_unlock_regions (void);

/* Lock the regions for a fork, and unlock them in either process.  */
extern void mp_prepare_regions_for_fork (void);
extern void mp_resume_regions (bool in_child);

#pragma GCC visibility pop
#endif

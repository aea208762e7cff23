/* SPDX-License-Identifier: MIT */
/* regions.h -- back the cold heap's mappings with files.  Any thread may call
   these functions, with any of the allocator's or jemalloc's locks.  They may
   change errno.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_REGIONS_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_REGIONS_H

#include "runtime/allocator/cold/file.h"
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* A read fault maps all the cached pages in an aligned window of this size. */
#define MP_WINDOW_BYTES ((size_t) 64 << 10)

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
  /* The pages that were resident at the last step.  */
  uint16_t resident;
  /* The kind of the current step, and the ticks until its end.  */
  uint8_t step, ticks;
  /* The ticks of the steps since RECENT last moved on.  */
  uint8_t recent_ticks;
  /* How many steps the next pause takes, and how many this one has left.  */
  uint8_t pause, pause_left;
};

/* One mapping of the cold heap.  */
struct mp_region
{
  /* Its addresses.  SIZE is 0 in an unused entry.  */
  char *start;
  size_t size;
  /* The committed bytes.  */
  size_t committed;

  /* The rest is valid if FILE has a handle.  */
  struct mp_cold_file file;
  /* A number that no other file has had.  */
  uint64_t serial;
  /* The offsets where the private mapping of the file ends, where the shared
     one that follows it ends, and where the memory that was ever committed
     ends.  */
  size_t private_end, shared_end, used_end;
  /* Whether any part has been decommitted.  */
  bool has_holes;
  struct mp_window *windows;
};

/* Whether the cold heap is backed by files.  */
extern bool mp_uses_cold_files;

/* Start using files in DIRECTORY, or say why that is impossible.  The memory
   will be committed in multiples of GRAIN bytes.  */
extern void mp_start_regions (const char *directory, size_t grain);

/* Make a region of the SIZE new, uncommitted bytes at START, which is aligned
   to a window.  */
extern void mp_add_region (void *start, size_t size);

/* Forget the region at START, which the caller is going to unmap.  */
extern void mp_remove_region (void *start);

/* Make the SIZE uncommitted bytes at START ready for use.  They are zeros if
   CLEAR.  This cannot fail, since they can always be in RAM.  */
extern void mp_commit (void *start, size_t size, bool clear);

/* Give back the RAM and disk space of the SIZE committed bytes at START.
   Return whether they are now uncommitted.  */
extern bool mp_decommit (void *start, size_t size);

/* Return a bound on the indexes of regions.  */
extern size_t mp_region_count (void);

/* If the region at INDEX has a file and no fork is under way, lock the regions
   and return it.  Otherwise return NULL.  */
extern struct mp_region *mp_lock_region (size_t index);
extern void mp_unlock_regions (void);

#pragma GCC visibility pop

#endif

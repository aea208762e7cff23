/* SPDX-License-Identifier: MIT */
/* pages.c -- the mappings of the cold heap.  */
#include "runtime/allocator/cold/pages.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/options.h"
#include "runtime/common/support/mmap.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

bool
mp_has_cold_policy (void)
{
  return mp_uses_cold_files || mp_options.advice != MP_ADVISE_NONE
         || mp_options.node != MP_ANY_NODE;
}

/* Bind the SIZE bytes at START to the chosen NUMA node, or say why not.  */

static void
bind_to_node (void *start, size_t size)
{
  enum
  {
    WORD_BITS = sizeof (unsigned long) * CHAR_BIT
  };
  static atomic_flag warned = ATOMIC_FLAG_INIT;
  unsigned long nodes[MP_MAX_NODES / WORD_BITS] = { 0 };
  nodes[mp_options.node / WORD_BITS] = 1UL << mp_options.node % WORD_BITS;
  if (syscall (SYS_mbind, start, size, MPOL_BIND, nodes, MP_MAX_NODES + 1, 0)
      && !atomic_flag_test_and_set (&warned))
    mp_message (
        "MEMPROF_ALLOC_OPTIONS: ignoring node: ", strerrordesc_np (errno),
        "; name a node that has memory, as "
        "/sys/devices/system/node/has_memory lists them",
        NULL);
}

/* Return the size of a mapping with SIZE bytes for USE.  The arena's have one
   more page, which stays out of the heap map.  That shows where they end, and
   keeps jemalloc from joining them.  */

static size_t
mapped_size (size_t size, enum mp_use use)
{
  return use == MP_COLD_ARENA ? size + getpagesize () : size;
}

void *
mp_map_cold (size_t size, size_t alignment, enum mp_use use)
{
  if (mp_uses_cold_files && alignment < MP_WINDOW_BYTES)
    alignment = MP_WINDOW_BYTES;
  size_t mapped = mapped_size (size, use);
  void *start = mp_map_aligned (mapped, alignment);
  if (!start)
    return NULL;
  if (!mp_set_use (start, size, use))
    {
      munmap (start, mapped);
      return NULL;
    }
  madvise (start, mapped, MADV_NOHUGEPAGE);
  if (mp_uses_cold_files)
    mp_add_region (start, size);
  else if (mp_options.node != MP_ANY_NODE)
    bind_to_node (start, mapped);
  return start;
}

void
mp_unmap_cold (void *start, size_t size, enum mp_use use)
{
  if (mp_uses_cold_files)
    mp_remove_region (start);
  mp_set_use (start, size, MP_OTHER_USE);
  /* Splitting a mapping fails if the process has too many.  */
  if (munmap (start, mapped_size (size, use)))
    madvise (start, size, MADV_DONTNEED);
}

/* Give the advice for the SIZE bytes at START.  It does no harm if they have
   just been unmapped, or reused.  Return 0.  */

static size_t
advise (void *start, size_t size)
{
  static bool warned;
  uintptr_t lead = (uintptr_t) start % getpagesize ();
  if (madvise ((char *) start - lead, size + lead,
               mp_options.advice == MP_ADVISE_COLD ? MADV_COLD : MADV_PAGEOUT)
      && errno != ENOMEM && !warned)
    {
      mp_message ("MEMPROF_ALLOC_OPTIONS: the kernel refuses advise: ",
                  strerrordesc_np (errno),
                  "; it needs Linux 5.4 and memory that is not locked", NULL);
      warned = true;
    }
  return 0;
}

void
mp_advise_cold_heap (void)
{
  mp_visit_cold_mappings (advise);
}

/* Return how many of the SIZE bytes at START are in RAM.  */

static size_t
count_resident (void *start, size_t size)
{
  unsigned char flags[512];
  size_t page = getpagesize ();
  size_t step = sizeof flags * page;
  size_t count = 0;
  for (size_t offset = 0; offset < size; offset += step)
    {
      size_t length = size - offset < step ? size - offset : step;
      if (!mincore ((char *) start + offset, length, flags))
        for (size_t i = 0; i < length / page; i++)
          count += flags[i] & 1;
    }
  return count * page;
}

size_t
mp_resident_cold_bytes (void)
{
  return mp_visit_cold_mappings (count_resident);
}

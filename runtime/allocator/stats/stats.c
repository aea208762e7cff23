/* SPDX-License-Identifier: MIT */
/* stats.c -- what stats=1 prints.  */
#include "runtime/allocator/stats/stats.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/write.h"
#include <stdatomic.h>
#include <stdbool.h>

const char mp_library_name[] = "memprof-alloc";

static const char *const reason_texts[MP_IGNORE_REASONS] = {
  [MP_MALLOC_REPLACED]
  = "another allocator owns malloc and free, or wraps them; link or "
    "preload no other, and no sanitizer",
  [MP_NEW_REPLACED] = "the program replaces operator new; build the "
                      "replacement with the plugin, so that "
                      "its calls of malloc get the hints",
  [MP_NO_COLD_MEMORY]
  = "the cold heap could not grow; raise the limit on address space",
  [MP_PAGE_ALIGNED]
  = "blocks that are aligned to a page stay out of the files of cold_dir",
};

/* The pools are counted together, as the first.  The last entry has those of
   the default heap's allocations that were too large for their pools.  */
enum
{
  OVERSIZE = MP_FIRST_POOL + 1
};

static struct
{
  _Atomic uint64_t allocations, bytes;
} heaps[OVERSIZE + 1];

static _Atomic uint64_t ignored[MP_IGNORE_REASONS];
static bool noted[MP_IGNORE_REASONS];

void
mp_count_allocation (size_t size, enum mp_heap heap)
{
  if (heap > MP_FIRST_POOL)
    heap = MP_FIRST_POOL;
  atomic_fetch_add_explicit (&heaps[heap].allocations, 1,
                             memory_order_relaxed);
  atomic_fetch_add_explicit (&heaps[heap].bytes, size, memory_order_relaxed);
}

void
mp_count_oversize (size_t size)
{
  heaps[OVERSIZE].allocations++;
  heaps[OVERSIZE].bytes += size;
}

void
mp_count_ignored (enum mp_heap heap, enum mp_ignore_reason reason)
{
  if (heap == MP_COLD_HEAP)
    atomic_fetch_add_explicit (&ignored[reason], 1, memory_order_relaxed);
}

void
mp_note_ignore_reason (enum mp_ignore_reason reason)
{
  noted[reason] = true;
}

const char *
mp_format_count (uint64_t number, char digits[static 24])
{
  mp_append_number (&(struct mp_text){ .data = digits, .size = 24 }, number);
  return digits;
}

/* Print the counts of HEAP under NAME.  */

static void
print_heap (unsigned heap, const char *name)
{
  char count[24];
  char bytes[24];
  mp_message (name, ": ", mp_format_count (heaps[heap].allocations, count),
              " allocations, ", mp_format_count (heaps[heap].bytes, bytes),
              " bytes", NULL);
}

void
mp_print_stats (void)
{
  char count[24];
  print_heap (MP_COLD_HEAP, "cold");
  print_heap (MP_FIRST_POOL, "pools");
  print_heap (MP_DEFAULT_HEAP, "other");
  if (heaps[OVERSIZE].allocations)
    print_heap (OVERSIZE, "of those, too large for their pools");
  for (int reason = 0; reason < MP_IGNORE_REASONS; reason++)
    if (ignored[reason] || noted[reason])
      mp_message ("hints were ignored, ",
                  mp_format_count (ignored[reason], count),
                  " of them cold: ", reason_texts[reason], NULL);
}

void
mp_clear_stats (void)
{
  for (int heap = 0; heap <= OVERSIZE; heap++)
    heaps[heap].allocations = heaps[heap].bytes = 0;
  for (int reason = 0; reason < MP_IGNORE_REASONS; reason++)
    ignored[reason] = 0;
}

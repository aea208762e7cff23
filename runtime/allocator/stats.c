/* SPDX-License-Identifier: MIT */
/* stats.c -- what stats=1 prints.  */
#include "runtime/allocator/stats.h"
#include "profile/format/raw.h"
#include <stdatomic.h>

const char mp_library_name[] = "memprof-alloc";

static const char *const excuses[MP_EXCUSES] = {
  [MP_FOREIGN_MALLOC]
  = "another allocator owns malloc and free, or wraps them; link or "
    "preload no other, and no sanitizer",
  [MP_FOREIGN_NEW] = "the program replaces operator new; build the "
                     "replacement with the plugin, so that "
                     "its calls of malloc get the hints",
  [MP_NO_COLD_MEMORY]
  = "the cold heap could not grow; raise the limit on address space",
  [MP_THREAD_ENDING] = "they came from the destructors of a thread's keys",
  [MP_NOT_LOADED] = "only a shared object was built with hints; link the "
                    "program with the words of "
                    "'memprof flags', or preload libmemprof-alloc",
};

static struct
{
  _Atomic uint64_t allocations, bytes;
} heaps[2];

static _Atomic uint64_t ignored[MP_EXCUSES];
static bool noted[MP_EXCUSES];

void
mp_count_allocation (size_t size, bool cold)
{
  atomic_fetch_add_explicit (&heaps[cold].allocations, 1,
                             memory_order_relaxed);
  atomic_fetch_add_explicit (&heaps[cold].bytes, size, memory_order_relaxed);
}

void
mp_count_ignored (unsigned hint, enum mp_excuse excuse)
{
  if (hint < MP_MIN_NOTCOLD_HINT)
    atomic_fetch_add_explicit (&ignored[excuse], 1, memory_order_relaxed);
}

void
mp_note_excuse (enum mp_excuse excuse)
{
  noted[excuse] = true;
}

/* Return NUMBER as text in DIGITS.  */

static const char *
spell (uint64_t number, char digits[static 24])
{
  mp_append_number (&(struct mp_text){ .data = digits, .size = 24 }, number);
  return digits;
}

void
mp_print_stats (void)
{
  char count[24];
  char bytes[24];
  for (int cold = 1; cold >= 0; cold--)
    mp_message (
        cold ? "cold: " : "other: ", spell (heaps[cold].allocations, count),
        " allocations, ", spell (heaps[cold].bytes, bytes), " bytes", NULL);
  for (int excuse = 0; excuse < MP_EXCUSES; excuse++)
    if (ignored[excuse] || noted[excuse])
      mp_message ("hints were ignored, ", spell (ignored[excuse], count),
                  " of them cold: ", excuses[excuse], NULL);
}

void
mp_clear_stats (void)
{
  for (int cold = 0; cold < 2; cold++)
    heaps[cold].allocations = heaps[cold].bytes = 0;
  for (int excuse = 0; excuse < MP_EXCUSES; excuse++)
    ignored[excuse] = 0;
}

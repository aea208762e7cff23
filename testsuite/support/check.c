/* SPDX-License-Identifier: GPL-3.0-or-later */
/* check.c -- make blocks cold or busy in training, and check their hints
   afterwards.  This file is built without the plugin.  */
#include "check.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  MOST_BLOCKS = 1 << 20,
  PASSES = 64,
  LEAST_BYTES = 1 << 26
};

/* Weak, for the builds that link no allocator.  */
extern int memprof_is_cold (const void *pointer) __attribute__ ((weak));

static struct
{
  const void *start;
  size_t size;
} busy_blocks[MOST_BLOCKS];

static atomic_size_t busy_count, busy_bytes, checked, wrong, hinted, missed;

size_t
opaque (size_t value)
{
  return value;
}

void
expect_block (const void *block, size_t size, enum expectation expected,
              int line)
{
  const char *planner = getenv ("PLANNER");
  int wanted
      = expected == COLD_BLOCK || expected == SWEPT_BLOCK
        || expected
               == (planner && !strcmp (planner, "exact") ? CLONED_BLOCK
                                                         : MARKED_BLOCK);

  const char *mode = getenv ("CHECK_HINTS");
  int cold = block && memprof_is_cold && memprof_is_cold (block);
  checked++;
  hinted += cold;
  if (block && wanted && !cold && mode && !strcmp (mode, "lenient"))
    missed++;
  else if (!block || (mode && cold != wanted))
    {
      fprintf (stderr, "line %d: the block of %zu bytes is %s\n", line, size,
               !block   ? "missing"
               : wanted ? "not cold"
                        : "cold");
      wrong++;
    }
  else if (expected == BUSY_BLOCK || expected == SWEPT_BLOCK)
    {
      size_t index = busy_count++;
      if (index >= MOST_BLOCKS)
        abort ();
      busy_blocks[index].start = block;
      busy_blocks[index].size = size;
      busy_bytes += size;
    }
}

/* Read the busy blocks, for long enough that all blocks live through most of
   the run.  The profiler counts what memcmp reads.  */

static void
heat (void)
{
  static int (*volatile compare) (const void *, const void *, size_t) = memcmp;
  static char idle[1 << 16];
  size_t passes = busy_bytes ? PASSES + LEAST_BYTES / 64 / busy_bytes : 0;
  for (size_t i = 0; i < LEAST_BYTES / sizeof idle; i++)
    compare (idle, idle, sizeof idle);
  for (size_t pass = 0; pass < passes; pass++)
    for (size_t i = 0; i < busy_count; i++)
      compare (busy_blocks[i].start, busy_blocks[i].start,
               busy_blocks[i].size);
}

/* Begin the run.  LLVM's profiler would not wait for a destructor.  */

static __attribute__ ((constructor)) void
start (void)
{
  if (!getenv ("CHECK_HINTS"))
    atexit (heat);
}

/* End the run.  */

static __attribute__ ((destructor)) void
finish (void)
{
  fflush (stdout);
  fprintf (stderr, "checked %zu blocks, %zu wrong\n", checked, wrong);
  fprintf (stderr, "%zu blocks are cold, and %zu more should be\n", hinted,
           missed);
  if (wrong)
    _exit (EXIT_FAILURE);
}

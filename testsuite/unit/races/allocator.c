/* SPDX-License-Identifier: GPL-3.0-or-later */
/* allocator.c -- the allocator, from malloc and free down, under the traffic
   of several threads.  MEMPROF_ALLOC_OPTIONS chooses between the fast paths
   and those that keep statistics.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/cold-arena.h"
#include "runtime/allocator/options.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"
#include "testsuite/unit/races/traffic.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

extern MP_EXPORT const char *__tsan_default_suppressions (void);

/* ThreadSanitizer sees jemalloc's mutexes, but not the atomics by which
   jemalloc publishes them.  The allocator has no mutex of its own.  */

const char *
__tsan_default_suppressions (void)
{
  return "race_top:pthread_mutex_";
}

void *
test_allocate (void *old, size_t size, uint32_t random)
{
  bool cold = random % 3;
  unsigned hint = cold ? MEMPROF_COLD : MEMPROF_NOTCOLD;
  void *ptr = old               ? memprof_realloc (old, size, hint)
              : random % 7 == 0 ? memprof_aligned_alloc (64, size, hint)
              : random % 5 == 0 ? memprof_calloc (1, size, hint)
              : cold            ? memprof_malloc (size, hint)
                                : malloc (size);
  require (memprof_is_cold (ptr) == cold,
           "an allocation is in the heap that it asks for");
  return ptr;
}

void
test_free (void *ptr)
{
  free (ptr);
}

void
test_background_work (void)
{
  mp_advise_cold_heap ();
}

int
main (void)
{
  require (mp_dispatch.owns_malloc, "malloc and free are the allocator's");
  mp_options.advice = MP_ADVISE_COLD;
  printf ("%" PRIu64 " blocks\n", run_traffic ());
}

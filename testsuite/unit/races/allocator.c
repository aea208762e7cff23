/* SPDX-License-Identifier: GPL-3.0-or-later */
/* allocator.c -- the allocator, from malloc and free down, under the traffic
   of several threads.  MEMPROF_ALLOC_OPTIONS chooses between the fast paths
   and those that keep statistics.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/options.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"
#include "testsuite/unit/races/traffic.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

extern MP_EXPORT const char *__tsan_default_suppressions (void);

/* ThreadSanitizer sees jemalloc's mutexes, but not the atomics by which
   jemalloc publishes them.  The allocator's own mutexes are initialized
   statically, or under a lock.  */

const char *
__tsan_default_suppressions (void)
{
  return "race_top:pthread_mutex_";
}

void *
test_allocate (void *old, size_t size, uint32_t random)
{
  bool cold = random % 3 == 0;
  bool plain = !cold && random % 11 == 0;
  unsigned hint = cold    ? MEMPROF_COLD
                  : plain ? MEMPROF_NOTCOLD
                          : MP_FIRST_POOL_HINT + random % 2;
  void *ptr = old               ? memprof_realloc (old, size, hint)
              : random % 7 == 0 ? memprof_aligned_alloc (64, size, hint)
              : random % 5 == 0 ? memprof_calloc (1, size, hint)
              : plain           ? malloc (size)
                                : memprof_malloc (size, hint);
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
  mp_flush_thread_caches ();
  mp_trim_arenas ();
}

/* Allocate batches of pooled blocks from the number SEED on, and free those
   that any thread has left before.  That takes chunks through all their
   states. Return NULL.  */

static void *
swap_batches (void *seed)
{
  static void **_Atomic batches[8];
  for (uintptr_t round = (uintptr_t) seed; round < (uintptr_t) seed + 150;
       round++)
    {
      void **batch = NULL;
      for (size_t i = 0; i < round * 37 % 400; i++)
        {
          void **block = memprof_malloc (MP_MAX_POOLED_BYTES,
                                         MP_FIRST_POOL_HINT + round % 2);
          *block = batch;
          batch = block;
        }
      batch = atomic_exchange (
          &batches[round * round / 3 % MP_COUNT_OF (batches)], batch);
      for (void **next; batch; batch = next)
        {
          next = *batch;
          free (batch);
        }
    }
  return NULL;
}

static void
run_batches (void)
{
  for (uintptr_t generation = 0; generation < 4; generation++)
    {
      pthread_t threads[4];
      for (size_t i = 0; i < MP_COUNT_OF (threads); i++)
        pthread_create (&threads[i], NULL, swap_batches,
                        (void *) (generation * 1000 + i * 77));
      for (size_t i = 0; i < MP_COUNT_OF (threads); i++)
        {
          test_background_work ();
          pthread_join (threads[i], NULL);
        }
    }
}

int
main (void)
{
  require (mp_dispatch.owns_malloc, "malloc and free are the allocator's");
  if (!mp_options.stats)
    run_batches ();
  printf ("%" PRIu64 " blocks\n", run_traffic ());
}

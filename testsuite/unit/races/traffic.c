/* SPDX-License-Identifier: GPL-3.0-or-later */
/* traffic.c -- threads that allocate, and free each other's allocations.  */
#include "testsuite/unit/races/traffic.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  THREADS = 4,
  GENERATIONS = 4,
  ALLOCATIONS = 2000,
  SLOTS = 256
};

/* An allocation in a slot starts with the slot's index.  Only handing one over
   orders two threads, so that few races stay hidden.  */
static _Atomic (uint64_t *) slots[SLOTS];

void
require (bool condition, const char *what)
{
  if (condition)
    return;
  fprintf (stderr, "not true: %s\n", what);
  abort ();
}

/* Replace the allocations of random slots, from the number SEED.  Return
   NULL.  */

static void *
churn (void *seed)
{
  uint64_t state = (uintptr_t) seed;
  for (int i = 0; i < ALLOCATIONS; i++)
    {
      state = state * 6364136223846793005U + 1442695040888963407U;
      size_t slot = (state >> 56) % SLOTS;
      size_t size = sizeof (uint64_t) + (state >> 40) % (i % 50 ? 200 : 70000);
      uint64_t *old = atomic_exchange (&slots[slot], NULL);
      require (!old || *old == slot, "an allocation has one owner");
      if (old && i % 4)
        {
          test_free (old);
          old = NULL;
        }
      uint64_t *ptr = test_allocate (old, size, state >> 24);
      require (ptr && (!old || *ptr == slot),
               "an allocation keeps its contents");
      *ptr = slot;
      if ((old = atomic_exchange (&slots[slot], ptr)))
        test_free (old);
    }
  return NULL;
}

uint64_t
run_traffic (void)
{
  for (uintptr_t generation = 0; generation < GENERATIONS; generation++)
    {
      pthread_t threads[THREADS];
      for (int i = 0; i < THREADS; i++)
        pthread_create (&threads[i], NULL, churn,
                        (void *) (generation * THREADS + i));
      for (int i = 0; i < THREADS; i++)
        {
          test_background_work ();
          pthread_join (threads[i], NULL);
        }
    }
  for (size_t slot = 0; slot < SLOTS; slot++)
    if (slots[slot])
      test_free (slots[slot]);
  return (uint64_t) GENERATIONS * THREADS * ALLOCATIONS;
}

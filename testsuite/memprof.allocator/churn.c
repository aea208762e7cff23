/* Threads replace one another's allocations at random.  At the end the pages of the
   hot allocations and of the cold ones must not meet.  */
#include <assert.h>
#include <memprof.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SLOTS = 20000, THREADS = 4 };

/* The odd slots hold cold allocations.  */
static void *_Atomic slots[SLOTS];

static void *
churn (void *seed_bits)
{
  unsigned seed = (uintptr_t) seed_bits;
  for (int i = 0; i < 300000; i++)
    {
      int slot = rand_r (&seed) % SLOTS;
      size_t size = 1 + rand_r (&seed) % (i % 50 ? 200 : 40000);
      void *ptr = slot % 2 ? memprof_malloc (size, MEMPROF_COLD) : malloc (size);
      if (i % 7 == 0)
        ptr = realloc (ptr, 2 * size);
      assert (memprof_is_cold (ptr) == slot % 2);
      free (atomic_exchange (&slots[slot], ptr));
    }
  return NULL;
}

static int
compare (const void *a, const void *b)
{
  return (*(const uintptr_t *) a > *(const uintptr_t *) b) - (*(const uintptr_t *) a < *(const uintptr_t *) b);
}

int
main (void)
{
  static uintptr_t pages[SLOTS];
  pthread_t threads[THREADS];
  for (uintptr_t i = 0; i < THREADS; i++)
    pthread_create (&threads[i], NULL, churn, (void *) i);
  for (int i = 0; i < THREADS; i++)
    pthread_join (threads[i], NULL);

  for (int slot = 0; slot < SLOTS; slot++)
    pages[slot] = (uintptr_t) slots[slot] / getpagesize () * 2 + slot % 2;
  qsort (pages, SLOTS, sizeof *pages, compare);
  int count = 0;
  for (int i = 1; i < SLOTS; i++)
    if (pages[i] != pages[i - 1])
      {
        assert (pages[i] / 2 != pages[i - 1] / 2);
        count++;
      }
  printf ("checked %d pages\n", count);
  return 0;
}

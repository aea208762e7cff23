/* Usage: pool-memory SCENARIO Print how many MiB a use of pools has made
   resident at its peak, and at its end.  */
#include "memory.h"
#include "pools.h"
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>

enum
{
  BYTES = 96 * MIB,
  SIZE = 128,
  COUNT = BYTES / SIZE
};

static void *blocks[COUNT];
static long base, peak;
static sem_t done, never;

static void
sample (void)
{
  long now = RESIDENT () - base;
  peak = now > peak ? now : peak;
}

/* Fill every STEP-th free slot from FIRST on.  */
static void
fill (int first, int step, size_t size, unsigned hint)
{
  for (int i = first; i < COUNT; i += step)
    if (!blocks[i])
      blocks[i] = memset (pool_malloc (size, hint), 1, size);
  sample ();
}

/* Free every STEP-th block from FIRST on, in scattered order.  */
static void
release (int first, int step)
{
  errno = EDOM;
  for (long n = 0, i; n < COUNT; n++)
    if ((i = n * 7919 % COUNT) % step == first)
      {
        free (blocks[i]);
        blocks[i] = NULL;
      }
  assert (errno == EDOM);
}

/* Fill the slots, and then do as HOW says.  */
static void *
produce (void *how)
{
  fill (0, 1, SIZE, POOL (0));
  if (strstr (how, "shared"))
    release (0, 2);
  sem_post (&done);
  if (strstr (how, "sleeping"))
    sem_wait (&never);
  return NULL;
}

/* Leave a block behind in SLOT, after using some other bins.  */
static void *
visit (void *slot)
{
  for (int pool = 0; pool < 8; pool++)
    free (pool_malloc (64, POOL (pool)));
  *(void **) slot = pool_malloc (64, POOL (0));
  return NULL;
}

static void *
idle (void *slot)
{
  visit (slot);
  sem_post (&done);
  sem_wait (&never);
  return NULL;
}

int
main (int argc, char **argv)
{
  char *scenario = argv[argc - 1];
  pthread_t thread;
  memset (blocks, 0, sizeof blocks);
  sem_init (&done, 0, 0);
  sem_init (&never, 0, 0);
  base = RESIDENT ();
  long mapped = STATUS ("VmSize");
#define IS(name) (!strcmp (scenario, name))

  if (IS ("own") || IS ("trim"))
    {
      fill (0, 1, SIZE, POOL (0));
      assert (STATUS ("VmSize") - mapped < BYTES + 24 * MIB
              && mallinfo2 ().uordblks >= BYTES);
      release (0, 1);
      assert (STATUS ("VmSize") - mapped < 28 * MIB);
      assert (IS ("own") || malloc_trim (0));
    }
  else if (IS ("survivors"))
    {
      fill (0, 1, SIZE, POOL (0));
      for (int i = 0; i < COUNT; i++)
        if (i % 10000)
          free (blocks[i]);
    }
  else if (IS ("shifting"))
    for (int round = 0; round < 4; round++)
      {
        fill (0, 1 << round % 3, SIZE << round % 3, POOL (round));
        release (0, 1);
      }
  else if (IS ("bins"))
    {
      for (int i = 0; i < COUNT / 2; i++)
        *(char *) (blocks[i] = pool_malloc (1 + i / POOLS % MAX_POOLED,
                                            POOL (i % POOLS) | ALIGN_8))
            = 1;
      sample ();
      release (0, 1);
    }
  else if (IS ("short-threads"))
    for (int i = 0; i < 3000; i++)
      {
        pthread_create (&thread, NULL, visit, &blocks[i]);
        pthread_join (thread, NULL);
      }
  else if (IS ("idle-threads"))
    for (int i = 0; i < 100; i++)
      {
        pthread_create (&thread, NULL, idle, &blocks[i]);
        sem_wait (&done);
      }
  else if (IS ("exhaustion"))
    {
      struct rlimit limit = { STATUS ("VmSize") + 64 * MIB, RLIM_INFINITY };
      setrlimit (RLIMIT_AS, &limit);
      int count = 0;
      while ((blocks[count] = pool_malloc (SIZE, POOL (0))))
        assert (++count < COUNT);
      assert (errno == ENOMEM && count > COUNT / 2);
      release (0, 1);
      assert (pool_malloc (SIZE, POOL (1)) && malloc (16 * MIB));
    }
  else
    {
      pthread_create (&thread, NULL, produce, scenario);
      sem_wait (&done);
      if (!strstr (scenario, "sleeping"))
        pthread_join (thread, NULL);
      if (strstr (scenario, "refilled"))
        fill (0, 1, SIZE, POOL (0));
      release (0, 1);
    }
  sample ();
  printf ("%ld %ld\n", peak / MIB, (RESIDENT () - base) / MIB);
}

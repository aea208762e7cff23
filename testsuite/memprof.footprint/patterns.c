/* SPDX-License-Identifier: GPL-3.0-or-later */
/* patterns.c -- allocate in the pattern that the argument names, and print
   what that has cost.  */

#include "../memprof.allocator/memory.h"
#include <malloc.h>
#include <memprof.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum
{
  POOL = 129,
  POOLS = 20,
  MOST_BLOCKS = 1 << 20
};

static void *blocks[MOST_BLOCKS];
static long base;
static sem_t asleep;

static long
resident (void)
{
  return (RESIDENT () - base) / MIB;
}

static void
fill (void **slots, size_t count, size_t size, int hint)
{
  for (size_t i = 0; i < count; i++)
    slots[i] = memset (memprof_malloc (size, hint), 1, size);
}

/* Free the COUNT blocks in SLOTS, but for one in each KEPT unless that is
   0.  */

static void
release (void **slots, size_t count, size_t kept)
{
  for (size_t i = 0; i < count; i++)
    if (!kept || i % kept)
      free (slots[i]);
}

/* Use and free COUNT blocks of each of several sizes in each pool, and
   sleep.  */

static void *
serve (void *count)
{
  size_t each = *(size_t *) count;
  void **slots = malloc (each * POOLS * 8 * sizeof *slots);
  for (size_t i = 0; i < (size_t) POOLS * 8; i++)
    fill (slots + i * each, each, 16 + i / POOLS * 32,
          POOL + (int) (i % POOLS));
  release (slots, each * POOLS * 8, 0);
  free (slots);
  sem_post (&asleep);
  pause ();
  return NULL;
}

static long
threads (int count, size_t each)
{
  for (int i = 0; i < count; i++)
    {
      pthread_create (&(pthread_t){ 0 }, NULL, serve, &each);
      sem_wait (&asleep);
    }
  return resident ();
}

static long
light_threads (void)
{
  return threads (300, 1);
}
static long
sleeping_threads (void)
{
  return threads (200, 50);
}

static long
trimmed_threads (void)
{
  sleeping_threads ();
  malloc_trim (0);
  return resident ();
}

static long
buffers (void)
{
  fill (blocks, 200, MIB, MEMPROF_NOTCOLD);
  release (blocks, 200, 0);
  return resident ();
}

static long
sparse_table (void)
{
  buffers ();
  char *table = calloc (1000, MIB);
  for (long i = 0; i < 1000; i++)
    table[i * MIB] = 1;
  blocks[0] = table;
  return resident ();
}

static long
survivors (void)
{
  for (int pass = 0; pass < 10; pass++)
    {
      fill (blocks, 300000, 64, POOL + pass);
      release (blocks, 300000, 50);
    }
  return resident ();
}

static long
sparse_chunks (void)
{
  fill (blocks, MOST_BLOCKS, 96, POOL);
  release (blocks, MOST_BLOCKS, 300);
  return resident ();
}

static long
counted (void)
{
  size_t before = mallinfo2 ().uordblks;
  sparse_chunks ();
  return (long) (mallinfo2 ().uordblks - before
                 - (size_t) MOST_BLOCKS / 300 * 96)
         / MIB;
}

static long
advice (void)
{
  fill (blocks, 200000, 1000, MEMPROF_NOTCOLD);
  release (blocks, 200000, 1000);
  malloc_trim (0);
  FILE *maps = fopen ("/proc/self/smaps", "r");
  char line[512];
  long size = 0;
  long rss = 0;
  long absent = 0;
  while (fgets (line, sizeof line, maps))
    if (!sscanf (line, "Size: %ld", &size) && !sscanf (line, "Rss: %ld", &rss)
        && !strncmp (line, "VmFlags:", 8) && strstr (line, " hg"))
      absent += size - rss;
  fclose (maps);
  return absent / 1024;
}

static long
over_a_page (void)
{
  fill (blocks, 25000, 4120, MEMPROF_NOTCOLD);
  return (RESIDENT () - base) / (25000 * 4120 / 100) - 100;
}

/* Use COUNT buffers of SIZE with HINT again and again.  Return how often their
   pages were faulted in.  */

static long
cycle (size_t count, size_t size, int hint)
{
  struct rusage before;
  struct rusage after;
  getrusage (RUSAGE_SELF, &before);
  for (int round = 0; round < 100; round++)
    {
      fill (blocks, count, size, hint);
      release (blocks, count, 0);
    }
  getrusage (RUSAGE_SELF, &after);
  return (after.ru_minflt - before.ru_minflt)
         / (long) (count * size / getpagesize ());
}

static long
cycling (void)
{
  return cycle (1, 12 * MIB, MEMPROF_NOTCOLD);
}
static long
cold_cycling (void)
{
  return cycle (12, MIB, MEMPROF_COLD);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    long (*run) (void);
  } patterns[] = { { "light-threads", light_threads },
                   { "sleeping-threads", sleeping_threads },
                   { "trimmed-threads", trimmed_threads },
                   { "buffers", buffers },
                   { "sparse-table", sparse_table },
                   { "survivors", survivors },
                   { "sparse-chunks", sparse_chunks },
                   { "mallinfo", counted },
                   { "advice", advice },
                   { "over-a-page", over_a_page },
                   { "cycling", cycling },
                   { "cold-cycling", cold_cycling } };
  memset (blocks, 0, sizeof blocks);
  sem_init (&asleep, 0, 0);
  base = RESIDENT ();
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    if (!strcmp (patterns[i].name, argv[argc - 1]))
      return printf ("%ld\n", patterns[i].run ()) < 0;
  return 1;
}

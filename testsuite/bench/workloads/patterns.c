/* Usage: patterns SEED Allocate in a pattern that SEED draws.  Describe it on
   the standard error, and print there the most resident kilobytes while all
   threads slept.  */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  BURSTS,
  CHURN,
  HANDOVER,
  GROWTH,
  MODES
};
enum
{
  MIB = 1 << 20,
  MOST_THREADS = 500,
  PAGE = 4096
};

static const char *const mode_names[]
    = { "bursts", "churn", "producers and consumers", "growing buffers" };

static int mode, threads, rounds, sleeps, sparse, kept;
static size_t least, most, slots, total;
static pthread_barrier_t barrier;
static long asleep_kilobytes;

static struct worker
{
  uint64_t random;
  void **blocks, **survivors;
  size_t survivor_count;
  pthread_t thread;
} workers[MOST_THREADS];

static uint64_t
draw (uint64_t *state, uint64_t limit)
{
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (*state >> 33) % limit;
}

/* Return a number from LOW to HIGH, with each doubling about as likely.  */
static size_t
draw_scale (uint64_t *state, size_t low, size_t high)
{
  size_t start = low << draw (state, 64 - __builtin_clzll (high / low));
  size_t value = start + draw (state, start);
  return value < high ? value : high;
}

static void *
touch (char *block, size_t from, size_t size)
{
  for (size_t at = from; at < size; at += sparse ? 64 * PAGE : 64)
    block[at] = 1;
  return block;
}

/* The rounds allocate at different calls, so that they can get different
   pools.  */
#define SITE(name)                                                            \
  static __attribute__ ((noipa)) void *name (size_t size)                     \
  {                                                                           \
    return touch (malloc (size), 0, size);                                    \
  }
SITE (first_site)
SITE (second_site)
SITE (third_site)

static void *
make (struct worker *self, int round)
{
  size_t size = draw_scale (&self->random, least, most);
  if (mode != GROWTH)
    return round % 3 == 0   ? first_site (size)
           : round % 3 == 1 ? second_site (size)
                            : third_site (size);
  char *block = NULL;
  for (size_t had = 0, step = size / 8 + 1; had < size; had += step)
    block = touch (realloc (block, had + step), had, had + step);
  return block;
}

/* Free BLOCK, unless it is to survive.  */
static void
release (struct worker *self, void *block)
{
  if (kept && self->survivor_count < slots / 2 && !draw (&self->random, kept))
    self->survivors[self->survivor_count++] = block;
  else
    free (block);
}

/* Wait for all threads, and note the memory while they sleep.  */
static void
rest (void)
{
  if (pthread_barrier_wait (&barrier))
    {
      long pages = 0;
      usleep (30000);
      FILE *stream = fopen ("/proc/self/statm", "r");
      if (fscanf (stream, "%*d %ld", &pages) == 1
          && pages * (PAGE / 1024) > asleep_kilobytes)
        asleep_kilobytes = pages * (PAGE / 1024);
      fclose (stream);
    }
  pthread_barrier_wait (&barrier);
}

static void *
work (void *data)
{
  struct worker *self = data;
  struct worker *source
      = mode == HANDOVER ? &workers[(self - workers + 1) % threads] : self;
  self->blocks = calloc (slots, sizeof (void *));
  self->survivors = calloc (slots, sizeof (void *));
  for (int round = 0; round < rounds; round++)
    {
      for (size_t i = 0; i < slots; i++)
        {
          size_t slot
              = mode == CHURN && round ? draw (&self->random, slots) : i;
          if (mode == CHURN && round)
            release (self, self->blocks[slot]);
          self->blocks[slot] = make (self, round);
        }
      /* Otherwise the scheduler would decide how much is live.  */
      pthread_barrier_wait (&barrier);
      for (size_t i = 0; i < slots && (mode != CHURN || round == rounds - 1);
           i++)
        release (self, source->blocks[i]);
      if (mode == HANDOVER)
        pthread_barrier_wait (&barrier);
      if (round == rounds - 1 || (sleeps && round % (rounds / 3 + 1) == 0))
        rest ();
    }
  return NULL;
}

int
main (int argc, char **argv)
{
  uint64_t state = strtoull (argv[argc - 1], NULL, 10) * 0x9e3779b97f4a7c15u;
  mode = draw (&state, MODES);
  threads = draw (&state, 3) ? draw_scale (&state, 1, MOST_THREADS) : 1;
  total = draw_scale (&state, MIB, 256 * MIB);
  size_t share = total / threads;
  most = draw_scale (&state, 8, share < 64 * MIB ? share : 64 * MIB);
  least = draw (&state, 2) ? draw_scale (&state, 8, most) : most;
  sleeps = draw (&state, 2);
  sparse = !draw (&state, 5);
  kept = draw (&state, 2) ? draw_scale (&state, 10, 1000) : 0;

  size_t mean = 16;
  for (int i = 0; i < 100; i++)
    mean += draw_scale (&state, least, most) / 100;
  slots = share / mean + 1;
  /* Each pattern takes about as long.  */
  rounds = 1000000000 / (threads * (slots * (400 + mean / 4) + 20000)) + 2;
  fprintf (stderr,
           "%s of %zu MiB in %d threads, %zu to %zu bytes%s, %d rounds%s, one "
           "in %d kept\n",
           mode_names[mode], total / MIB, threads, least, most,
           sparse ? " used sparsely" : "", rounds, sleeps ? " with sleep" : "",
           kept);

  pthread_barrier_init (&barrier, NULL, threads);
  for (int i = 0; i < threads; i++)
    workers[i].random = state + i;
  for (int i = 1; i < threads; i++)
    pthread_create (&workers[i].thread, NULL, work, &workers[i]);
  work (workers);
  for (int i = 1; i < threads; i++)
    pthread_join (workers[i].thread, NULL);
  fprintf (stderr, "%ld\n", asleep_kilobytes);
}

/* Usage: model SEED
   Threads allocate, resize and free one another's blocks at random, in every heap and by
   every route, while generations of them exit and the process forks.  Each block is filled
   with a pattern of its own up to its usable size, so any overlap damages one.  With EVICTING,
   most blocks are cold or mostly idle, some are large, and each generation starts with a rest.  */
#include "pools.h"
#include <assert.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef EVICTING
#include "../memprof.cold/cold.h"
enum { SLOTS = 10000, THREADS = 3, GENERATIONS = 8, STEPS = 5000 };
#else
enum { SLOTS = 60000, THREADS = 4, GENERATIONS = 8, STEPS = 60000 };
#endif

static struct slot
{
  atomic_flag busy;
  unsigned char *block, pattern;
  size_t size;
} slots[SLOTS];
static _Atomic long checked;
static int generation;

static void
check_block (const unsigned char *block, size_t size, unsigned char pattern)
{
  assert (!size || (block[0] == pattern && !memcmp (block, block + 1, size - 1)));
  checked++;
}

static void
step (struct slot *slot, unsigned *seed)
{
  /* Most requests share a few bins, which move on with each generation.  */
  size_t size = rand_r (seed) % 8 ? 8 * (generation * 7 + rand_r (seed) % 4) + 1 : rand_r (seed) % 700;
  int heap = rand_r (seed) % 16;
  unsigned hint = !heap ? MEMPROF_COLD : heap == 1 ? MEMPROF_NOTCOLD : POOL (heap == 2 ? rand_r (seed) % POOLS : heap % 2 * (POOLS - 1));
#ifdef EVICTING
  hint = heap < 8 ? MEMPROF_COLD : hint;
  int large = rand_r (seed) % 4000;
  size += large < 1 ? 4 << 20 : large < 50 ? rand_r (seed) % 100000 : large < 600 ? rand_r (seed) % 5000 : 0;
#endif
  size_t alignment = rand_r (seed) % 2 ? 8 : 16;
  unsigned full_hint = alignment == 8 ? hint | ALIGN_8 : hint;
  unsigned char *old = slot->block, *block;
  check_block (old, slot->size, slot->pattern);
  /* Every other generation empties most slots.  */
  int action = generation % 2 && rand_r (seed) % 8 ? -1 : rand_r (seed) % 8;
  if (action < 6)
    free (old);
  size += action >= 6 && !size;
  switch (action)
    {
    case -1:
      slot->block = NULL;
      slot->size = 0;
      return;
    case 0:
      block = __memprof_forward_calloc (1, size, full_hint, calloc);
      check_block (block, size, 0);
      break;
    case 1:
      alignment = 16 << rand_r (seed) % 4;
      block = memprof_aligned_alloc (alignment, size, hint);
      break;
    case 2:
      {
        uint64_t region = __memprof_enter (hint);
        block = malloc (size);
        __memprof_leave (region);
        alignment = 16;
        break;
      }
    case 6:
      block = realloc (old, size);
      alignment = 16;
      break;
    case 7:
      block = __memprof_forward_realloc (old, size, full_hint, realloc);
      break;
    default:
      block = pool_malloc (size, full_hint);
    }
  if (action >= 6)
    check_block (block, size < slot->size ? size : slot->size, slot->pattern);
  assert (block && (uintptr_t) block % alignment == 0 && malloc_usable_size (block) >= size);
  slot->size = malloc_usable_size (block);
  slot->pattern = rand_r (seed);
  slot->block = memset (block, slot->pattern, slot->size);
}

static void *
work (void *seed_bits)
{
  unsigned seed = (uintptr_t) seed_bits;
  for (int i = 0; i < STEPS; i++)
    {
      struct slot *slot = &slots[rand_r (&seed) % SLOTS];
      if (!atomic_flag_test_and_set (&slot->busy))
        {
          step (slot, &seed);
          atomic_flag_clear (&slot->busy);
        }
    }
  return NULL;
}

/* In a child, the slots that other threads were changing stay busy.  */
static void
check_all (void)
{
  for (int i = 0; i < SLOTS; i++)
    if (!atomic_flag_test_and_set (&slots[i].busy))
      {
        check_block (slots[i].block, slots[i].size, slots[i].pattern);
        atomic_flag_clear (&slots[i].busy);
      }
}

#ifdef EVICTING
/* Return how many bytes of the blocks are out of RAM, counting whole pages only.  */
static long
evicted_bytes (void)
{
  long bytes = 0, page = getpagesize ();
  for (int i = 0; i < SLOTS; i++)
    for (size_t end = page; end <= slots[i].size; end += page)
      bytes += in_ram (slots[i].block + end - page) ? 0 : page;
  return bytes;
}
#endif

int
main (int argc, char **argv)
{
  uintptr_t seed = atoi (argv[argc - 1]) * 1000;
#ifdef EVICTING
  /* On a busy disk no rest is long enough, so the threads start on data that has left RAM.  */
  for (int i = 0; i < THREADS; i++)
    work ((void *) seed++);
  WAIT_UNTIL (evicted_bytes () > MIB);
#endif
  for (generation = 0; generation < GENERATIONS; generation++)
    {
      pthread_t threads[THREADS];
#ifdef EVICTING
      usleep (50000);
#endif
      for (int i = 0; i < THREADS; i++)
        pthread_create (&threads[i], NULL, work, (void *) seed++);
      work ((void *) seed++);
      if (!fork ())
        {
          alarm (60);
          work ((void *) seed);
          check_all ();
          _exit (0);
        }
      malloc_trim (0);
      int status;
      assert (wait (&status) > 0 && !status);
      for (int i = 0; i < THREADS; i++)
        pthread_join (threads[i], NULL);
    }
  check_all ();
  printf ("%ld checks\n", (long) checked);
}

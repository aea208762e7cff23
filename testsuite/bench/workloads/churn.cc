/* Usage: churn SECONDS THREADS
   Replace pooled blocks at random for SECONDS, in sizes and pools that keep
   shifting, while THREADS short threads come and go.  The live bytes stay the
   same.  After each tenth of the time, print the live MiB and the most that
   were resident; at the end, print those again with every block freed.  */
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <memprof.h>
#include <random>
#include <thread>
#include <unistd.h>

enum
{
  SLOTS = 1 << 20,
  LIVE_BYTES = 64 << 20,
  FIRST_POOL_HINT = 129,
  /* The steps of one short thread, and of the main one meanwhile.  */
  STEPS = 2000,
  /* The threads between two shifts.  A block lives for about half that.  */
  PHASE = 500
};

static std::atomic<void *> slots[SLOTS];
static std::atomic<long> live_bytes;

static void
store (std::atomic<void *> &slot, void *block)
{
  long added = malloc_usable_size (block);
  void *old = slot.exchange (block);
  live_bytes += added - (long) malloc_usable_size (old);
  free (old);
}

/* Take the steps of the thread with NUMBER, from SEED.  */

static void
churn (long number, unsigned seed)
{
  std::mt19937 random (seed);
  long phase = number / PHASE;
  for (int step = 0; step < STEPS; step++)
    {
      size_t size = 80 + phase * 112 % 368 + random () % 64;
      int hint = FIRST_POOL_HINT + (phase * 5 + random () % 4) % 27;
      store (slots[random () % SLOTS],
             live_bytes < LIVE_BYTES
                 ? memset (memprof_malloc (size, hint), 1, size)
                 : nullptr);
    }
}

static double
resident_megabytes ()
{
  long pages = 0;
  FILE *stream = fopen ("/proc/self/statm", "r");
  if (!stream || fscanf (stream, "%*d %ld", &pages) != 1)
    abort ();
  fclose (stream);
  return pages * getpagesize () / 1048576.0;
}

int
main (int count, char **arguments)
{
  if (count != 3)
    return 2;
  std::chrono::duration<double> duration (atof (arguments[1]));
  long threads = atol (arguments[2]);
  auto start = std::chrono::steady_clock::now ();
  double most = 0;
  for (long number = 1; number <= threads; number++)
    {
      std::thread thread (churn, number, 2 * number);
      churn (number, 2 * number + 1);
      thread.join ();
      most = std::max (most, resident_megabytes ());
      if (number % (threads / 10) == 0)
        {
          printf ("%.1f %.1f\n", live_bytes / 1048576.0, most);
          most = 0;
        }
      std::this_thread::sleep_until (start + duration * number / threads);
    }
  for (auto &slot : slots)
    store (slot, nullptr);
  printf ("%.1f %.1f\n", live_bytes / 1048576.0, resident_megabytes ());
}

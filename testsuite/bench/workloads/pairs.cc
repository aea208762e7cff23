/* Time allocations with their release.  Usage: pairs PATTERN FUNCTION HEAP
   PATTERN is one of those in run.  FUNCTION is malloc or new.  HEAP is plain
   or, if HINTED is defined, notcold, cold, pool or region.  */
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>

enum
{
  PAIRS = 1 << 26
};

/* The size of the block with INDEX.  */

static inline size_t
size_of (size_t index)
{
  return 64 + 12 * (index % 16);
}

/* Allocate COUNT blocks and free them, again and again.  */

template <size_t count, class Allocate, class Release>
static void
batches (Allocate allocate, Release release)
{
  static void *volatile blocks[count];
  for (size_t round = 0; round < PAIRS / count; round++)
    {
      for (size_t i = 0; i < count; i++)
        *static_cast<char *> (blocks[i] = allocate (size_of (i))) = 0;
      for (size_t i = 0; i < count; i++)
        release (blocks[i], size_of (i));
    }
}

/* Replace blocks at random, in a heap that fits the second-level cache.  */

template <class Allocate, class Release>
static void
replace (Allocate allocate, Release release)
{
  static void *volatile blocks[1 << 12];
  uint64_t state = 1;
  for (size_t pair = 0; pair < PAIRS; pair++)
    {
      state = state * 6364136223846793005U + 1442695040888963407U;
      size_t i = state >> (64 - 12);
      release (blocks[i], size_of (i));
      *static_cast<char *> (blocks[i] = allocate (size_of (i))) = 0;
    }
}

/* Allocate blocks in this thread, and free them in another.  */

template <class Allocate, class Release>
static void
hand_over (Allocate allocate, Release release)
{
  enum
  {
    BATCH = 2048,
    BATCHES = PAIRS / BATCH,
    QUEUED = 4
  };
  static void *queue[QUEUED][BATCH];
  std::mutex mutex;
  std::condition_variable changed;
  size_t produced = 0, consumed = 0;
  auto work = [&] (size_t &done, auto is_ready, auto step) {
    for (std::unique_lock<std::mutex> lock (mutex); done < BATCHES;)
      {
        changed.wait (lock, is_ready);
        void **batch = queue[done % QUEUED];
        lock.unlock ();
        for (size_t i = 0; i < BATCH; i++)
          step (batch[i], size_of (i));
        lock.lock ();
        done++;
        changed.notify_one ();
      }
  };
  std::thread consumer ([&] {
    work (
        consumed, [&] { return consumed < produced; }, release);
  });
  work (
      produced, [&] { return produced - consumed < QUEUED; },
      [&] (void *&block, size_t size) {
        *static_cast<char *> (block = allocate (size)) = 0;
      });
  consumer.join ();
}

/* If the ARGUMENTS name FUNCTION and HEAP, run their pattern and exit.  */

template <class Allocate, class Release>
static void
run (char **arguments, const char *function, const char *heap,
     Allocate allocate, Release release)
{
  if (strcmp (arguments[2], function) || strcmp (arguments[3], heap))
    return;
  if (!strcmp (arguments[1], "few"))
    batches<16> (allocate, release);
  else if (!strcmp (arguments[1], "many"))
    batches<1 << 16> (allocate, release);
  else if (!strcmp (arguments[1], "random"))
    replace (allocate, release);
  else if (!strcmp (arguments[1], "threads"))
    hand_over (allocate, release);
  else
    return;
  exit (0);
}

#ifdef HINTED
/* What the plugin's code calls.  */
typedef void *forwarder (size_t, unsigned, void *(*) (size_t));
extern "C" forwarder __memprof_forward_malloc, __memprof_forward_new;
extern "C" uint64_t __memprof_enter (int);
extern "C" void __memprof_leave (uint64_t);

template <forwarder forward, void *plain (size_t), class Release>
static void
run_hinted (char **arguments, const char *function, Release release)
{
  run (
      arguments, function, "cold",
      [] (size_t size) { return forward (size, 1, plain); }, release);
  run (
      arguments, function, "notcold",
      [] (size_t size) { return forward (size, 128, plain); }, release);
  run (
      arguments, function, "pool",
      [] (size_t size) { return forward (size, 129, plain); }, release);
  run (
      arguments, function, "region",
      [] (size_t size) {
        uint64_t region = __memprof_enter (129);
        void *block = plain (size);
        __memprof_leave (region);
        return block;
      },
      release);
}
#endif

int
main (int count, char **arguments)
{
  if (count != 4)
    return 2;
  auto c_free = [] (void *block, size_t) { free (block); };
  auto sized_delete
      = [] (void *block, size_t size) { operator delete (block, size); };
  run (
      arguments, "malloc", "plain", [] (size_t size) { return malloc (size); },
      c_free);
  run (
      arguments, "new", "plain",
      [] (size_t size) { return operator new (size); }, sized_delete);
#ifdef HINTED
  run_hinted<__memprof_forward_malloc, malloc> (arguments, "malloc", c_free);
  run_hinted < __memprof_forward_new, operator new> (arguments, "new",
                                                     sized_delete);
#endif
  return 2;
}

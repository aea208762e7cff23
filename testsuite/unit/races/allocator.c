/* allocator.c -- the allocator's arenas, caches and statistics, under the
   traffic of several threads.  */
#include "runtime/allocator/allocator.h"
#include "testsuite/unit/races/traffic.h"
#include <inttypes.h>
#include <stdio.h>

/* As startup.c leaves it in a program whose malloc is ours.  */
struct mp_routing mp_routing = { .owns_malloc = true, .started = true };

extern MP_EXPORT const char *__tsan_default_suppressions (void);

/* The checker sees jemalloc's mutexes, but not the atomics by which it
   publishes them.  The allocator has no mutex of its own.  */

const char *
__tsan_default_suppressions (void)
{
  return "race_top:pthread_mutex_";
}

void *
obtain (void *old, size_t size, uint32_t random)
{
  bool cold = random % 3;
  unsigned hint = cold ? MEMPROF_COLD : MEMPROF_NOTCOLD;
  void *block
      = old ? mp_reallocate (old, size, hint)
            : mp_allocate (size, random % 7 ? 1 : 64, hint, random % 5 == 0);
  require (mp_is_cold (block) == cold,
           "a block is in the heap that it asks for");
  return block;
}

void
give_back (void *block)
{
  mp_reallocate (block, 0, MP_RAW_NO_HINT);
}

void
interfere (void)
{
  mp_advise_cold_heap ();
}

int
main (void)
{
  mp_settings.stats = true;
  mp_settings.advice = MP_ADVISE_COLD;
  printf ("%" PRIu64 " blocks\n", run_traffic ());
  mp_print_stats ();
}

/* For each route of a hint, print the distance at which most blocks of one pool follow
   each other while two pools take turns, or 0.  */
#include "pools.h"
#include <cstdio>
#include <malloc.h>

template <class Allocate>
static void
measure (const char *route, Allocate allocate)
{
  static unsigned pool;
  enum { COUNT = 5000 };
  int steps[64] = {};
  char *last = NULL;
  for (int i = 0; i < COUNT; i++)
    {
      char *block = (char *) allocate (POOL (pool));
      allocate (POOL (pool + 1));
      size_t step = block - last;
      steps[step < 64 ? step : 0]++;
      last = block;
    }
  pool += 2;
  int usual = 0;
  for (int step = 1; step < 64; step++)
    if (steps[step] > COUNT * 0.99)
      usual = step;
  printf ("%s %d\n", route, usual);
}

int
main ()
{
  measure ("malloc", [] (unsigned hint) { return pool_malloc (20, hint); });
  measure ("malloc-8", [] (unsigned hint) { return pool_malloc (20, hint | ALIGN_8); });
  measure ("calloc-8", [] (unsigned hint) { return __memprof_forward_calloc (4, 5, hint | ALIGN_8, calloc); });
  measure ("realloc-8", [] (unsigned hint) { return __memprof_forward_realloc (malloc (1), 20, hint | ALIGN_8, realloc); });
  measure ("new-8", [] (unsigned hint) { return __memprof_forward_new (20, hint | ALIGN_8, operator new); });
  measure ("array-8", [] (unsigned hint) { return __memprof_forward_new (20, hint | ALIGN_8, operator new[]); });
  measure ("by-hand", [] (unsigned hint) { return operator new (20, std::nothrow, __hot_cold_t (hint)); });
  measure ("grown", [] (unsigned hint) { return realloc (memprof_malloc (1, hint), 20); });
  measure ("region", [] (unsigned hint) {
    uint64_t region = __memprof_enter (hint);
    void *block = operator new (20);
    __memprof_leave (region);
    return block;
  });
  measure ("no-pool", [] (unsigned) { return pool_malloc (20, POOL (POOLS)); });
}

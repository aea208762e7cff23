/* The function at which a cold context is trimmed is inlined into two callers,
   and both must be cold; with two allocations, the copies stay apart.
   (LLVM's duplicate-context-ids and duplicate-context-ids2.)  */
/* { dg-exact { scan-symbols {\.memprof\.} 2 } } */
#include "check.h"

NOINLINE char *first (size_t n) { return new char[n]; }
NOINLINE char *second (size_t n) { return new char[n]; }
INLINE char *idle_first (size_t n) { return first (n); }
INLINE char *idle_second (size_t n) { return second (n); }
NOINLINE char *left (size_t n) { return idle_first (n); }
NOINLINE char *right (size_t n) { return idle_first (n); }

NOINLINE void
both ()
{
  COLD (idle_first (opaque (10)), 10);
  COLD (idle_second (opaque (20)), 20);
}

int
main ()
{
  COLD (left (opaque (100)), 100);
  COLD (right (opaque (200)), 200);
  COLD (idle_second (opaque (300)), 300);
  both ();
  BUSY (first (opaque (400)), 400);
  BUSY (second (opaque (500)), 500);
}

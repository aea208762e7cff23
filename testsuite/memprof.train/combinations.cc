/* Two allocations in one function take a copy for each combination, like callers
   share one, and a call that is cold for all stays so in each copy.  A trimmed
   context lies inside longer ones of another allocation.  (LLVM's
   funcassigncloning 1 and 2, mergenodes 1 and 2, iterative_merge,
   fix_clone_checking, overlapping-contexts and trimmed-context-clone.)  */
/* { dg-exact { scan-symbols {_Z4pairm\.memprof\.} 3 } } */
/* { dg-exact { scan-symbols {_Z4wrapm\.memprof\.} 3 } } */
/* { dg-exact { scan-symbols {_Z6sharedm\.memprof\.} 1 } } */
#include "check.h"

static char *a, *b;
NOINLINE char *shared (size_t n) { return new char[n]; }

NOINLINE void
pair (size_t n)
{
  a = new char[n];
  b = new char[n];
  COLD (shared (n), n);
}

NOINLINE void wrap (size_t n) { pair (n); opaque (0); }

#define CASE(first, second, size) (wrap (opaque (size)), first (a, size), second (b, size))

int
main ()
{
  CASE (BUSY, BUSY, 100);
  CASE (BUSY, COLD, 200);
  CASE (COLD, BUSY, 300);
  CASE (COLD, COLD, 400);
  CASE (BUSY, COLD, 500);
  CASE (COLD, BUSY, 600);
  BUSY (shared (opaque (700)), 700);
}

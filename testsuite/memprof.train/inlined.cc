/* Overlapping inline stacks along one chain, with dead copies left over; an
   inline stack that runs past a trimmed context; and one that a trimmed context
   ends inside.  (LLVM's inlined, inlined2, inlined3 and trimmed-inlined-context.)  */
#include "check.h"

#define KEPT __attribute__ ((always_inline, used)) inline

NOINLINE char *leaf (size_t n) { return new char[n]; }
KEPT char *low (size_t n) { return leaf (n); }
KEPT char *mid (size_t n) { return low (n); }
NOINLINE char *high (size_t n) { return mid (n); }
KEPT char *idle (size_t n) { return leaf (n); }
KEPT char *past (size_t n) { return idle (n); }
NOINLINE char *far_past (size_t n) { return past (n); }

int
main ()
{
  BUSY (high (opaque (100)), 100);
  COLD (high (opaque (200)), 200);
  BUSY (mid (opaque (300)), 300);
  COLD (mid (opaque (400)), 400);
  COLD (far_past (opaque (500)), 500);
  COLD (past (opaque (600)), 600);
}

/* Contexts are told apart 300 calls above their allocation.  Beyond the depth
   limit a context is cut, and is never cold.  It may also have any mark.  */
/* { dg-variants "-O2" } */
/* { dg-use-options "-fopt-info-ipa-missed" } */
/* { dg-final { scan-messages {missed: memprof} 0 } } */
#include "check.h"
#include <stdlib.h>

NOINLINE void *deep (size_t depth, size_t n) { return depth ? deep (depth - 1, n) : malloc (n); }
NOINLINE void *deeper (size_t depth, size_t n) { void *p = depth ? deeper (depth - 1, n) : malloc (n); opaque (0); return p; }

int
main (void)
{
  COLD (deep (opaque (300), 100), 100);
  BUSY (deep (opaque (300), 200), 200);
  CLONED (deeper (opaque (3), 300), 300);
  MISSED (deeper (opaque (2000), 400), 400);
  BUSY (deeper (opaque (2000), 500), 500);
  MISSED (deeper (opaque (3000), 600), 600);
}

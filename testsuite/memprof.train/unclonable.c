/* A function that cannot be cloned loses its hints, with a reason, and invents
   none.  Its own allocations still get theirs.  */
/* { dg-variants "-O2 -flto" "-O2" } */
/* { dg-use-options "-fopt-info-ipa-missed" } */
/* { dg-marks { scan-messages {missed: memprof: .*no (cold )?hint} 0 } } */
/* { dg-exact { scan-messages {missed: memprof} 2 } } */
/* { dg-exact { scan-messages {of 100 bytes .*: fixed cannot be cloned; look for noclone} } } */
/* { dg-exact { scan-messages {of 300 bytes .*: slow is not optimized} } } */
#include "check.h"
#include <stdlib.h>

NOINLINE void *leaf (size_t n) { return malloc (n); }
__attribute__ ((noipa)) void *fixed (size_t n) { COLD (malloc (50), 50); return leaf (n); }
__attribute__ ((optimize (0), noinline)) void *slow (size_t n) { COLD (leaf (60), 60); return leaf (n); }

int
main (void)
{
  MARKED (fixed (100), 100);
  BUSY (fixed (200), 200);
  MARKED (slow (300), 300);
  BUSY (slow (400), 400);
}

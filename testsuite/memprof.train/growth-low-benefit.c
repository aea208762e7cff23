/* When not all contexts fit the growth limit, what is left of it is not spent on
   a trifle.  */
/* { dg-variants "-O2" } */
/* { dg-use-options "@growth-limit=0 @growth-floor=700 -fopt-info-ipa-missed" } */
/* { dg-marks { scan-messages {missed: memprof: .*no (cold )?hint} 0 } } */
/* { dg-exact { scan-messages {missed: memprof.* growth limit} 2 } } */
#include "check.h"
#include <stdlib.h>

#define BULK opaque (1), opaque (2), opaque (3), opaque (4), opaque (5), opaque (6)
#define MAKER(name) NOINLINE void *name (size_t n) { BULK, BULK, BULK, BULK, BULK; return malloc (n); }
MAKER (first)
MAKER (second)
MAKER (third)

int
main (void)
{
  COLD (first (opaque (90000)), 90000);
  MISSED (second (opaque (20)), 20);
  MISSED (third (opaque (10)), 10);
  BUSY (first (opaque (100)), 100);
  BUSY (second (opaque (200)), 200);
  BUSY (third (opaque (300)), 300);
}

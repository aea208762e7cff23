/* Under the growth limit, the context with the most cold bytes comes first, and
   the other is reported.  */
/* { dg-variants "-O2 -flto" "-O2" } */
/* { dg-use-options "@growth-limit=0 @growth-floor=400 -fopt-info-ipa-missed" } */
/* { dg-marks { scan-messages {missed: memprof: .*no (cold )?hint} 0 } } */
/* { dg-exact { scan-messages {missed: memprof} 1 } } */
/* { dg-exact { scan-messages {of 100 bytes .* growth limit; raise} } } */
/* { dg-exact { scan-symbols {\.memprof\.} 1 } } */
#include "check.h"
#include <stdlib.h>

#define BULK opaque (1), opaque (2), opaque (3), opaque (4), opaque (5), opaque (6)
NOINLINE void *small (size_t n) { BULK, BULK, BULK, BULK, BULK; return malloc (n); }
NOINLINE void *large (size_t n) { BULK, BULK, BULK, BULK, BULK; return malloc (n); }

int
main (void)
{
  MARKED (small (opaque (100)), 100);
  BUSY (small (opaque (200)), 200);
  COLD (large (opaque (9000)), 9000);
  BUSY (large (opaque (300)), 300);
}

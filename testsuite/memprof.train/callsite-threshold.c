/* callsite-cold-threshold makes a caller with mostly cold bytes cold, and no
   other.  (LLVM's memprof_inline3.)  */
/* { dg-variants "-O2 -flto" "-O2" } */
/* { dg-planners exact } */
/* { dg-use-options "@callsite-cold-threshold=90 @report-hinted-sizes" } */
/* { dg-final { scan-messages {discarded non-cold full allocation context hash \d+ for 98.90% cold bytes: 100$} 1 } } */
#include "check.h"
#include <stdlib.h>

NOINLINE void *leaf (size_t n) { return malloc (n); }
NOINLINE void *mostly_idle (size_t n) { return leaf (n); }

int
main (void)
{
  COLD (mostly_idle (9000), 9000);
  SWEPT (mostly_idle (100), 100);
  BUSY (leaf (5000), 5000);
}

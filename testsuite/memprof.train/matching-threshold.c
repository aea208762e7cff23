/* matching-cold-threshold makes an allocation with mostly cold bytes cold.  */
/* { dg-variants "-O2 -flto" "-O2" } */
/* { dg-planners exact } */
/* { dg-use-options "@matching-cold-threshold=90 @report-hinted-sizes" } */
/* { dg-final { scan-messages {and dominant alloc type cold: 9000$} 1 } } */
/* { dg-final { scan-messages {ignored non-cold full allocation context hash \d+: 100$} 1 } } */
#include "check.h"
#include <stdlib.h>

NOINLINE void *leaf (size_t n) { return malloc (n); }
NOINLINE void *mostly_idle (size_t n) { return leaf (n); }

int
main (void)
{
  COLD (mostly_idle (9000), 9000);
  SWEPT (mostly_idle (100), 100);
  SWEPT (leaf (50), 50);
}

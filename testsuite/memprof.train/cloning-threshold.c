/* cloning-cold-threshold makes a call cold that cloning left mixed.  */
/* { dg-variants "-O2 -flto" "-O2" } */
/* { dg-planners exact } */
/* { dg-use-options "@cloning-cold-threshold=90 @report-hinted-sizes" } */
/* { dg-final { scan-messages {is NotColdCold after cloning marked Cold due to cold byte percent} 3 } } */
#include "check.h"
#include <stdlib.h>

NOINLINE void *leaf (size_t n) { return malloc (n); }
__attribute__ ((noipa)) void *mostly_idle (size_t n) { return leaf (n); }

int
main (void)
{
  COLD (mostly_idle (9000), 9000);
  SWEPT (mostly_idle (100), 100);
  SWEPT (leaf (50), 50);
}

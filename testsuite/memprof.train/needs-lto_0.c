/* Without -flto, a path across files is reported with its fix, and its calls
   are ambiguous.  (LLVM's memprof-missing-callsite and func_assign_fix.)  */
/* { dg-variants "-O2" } */
/* { dg-use-options "-fopt-info-ipa-missed @report-hinted-sizes" } */
/* { dg-marks { scan-messages {missed: memprof: .*no (cold )?hint} 0 } } */
/* { dg-exact { scan-messages {needs-lto_1.c:\d+:\d+: missed: memprof: cold context \d+ of 100 bytes .* in main; build with -flto$} 1 } } */
/* { dg-exact { scan-messages {size [12]00 is NotColdCold after cloning} 2 } } */
#include "check.h"

void *leaf (size_t), *idle (size_t);

int
main (void)
{
  MARKED (leaf (100), 100);
  BUSY (leaf (200), 200);
  COLD (idle (300), 300);
}

/* Unrolled copies of a call share one context, and so one type, here notcold.
   (LLVM's memprof_loop_unroll.)  */
/* { dg-use-options "@report-hinted-sizes" } */
/* { dg-exact { scan-messages {single alloc type notcold: 200$} 1 } } */
#include "check.h"
#include <stdlib.h>

int
main (void)
{
  void *blocks[2];
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++)
    blocks[i] = malloc (100);
  MISSED (blocks[0], 100);
  BUSY (blocks[1], 100);
}

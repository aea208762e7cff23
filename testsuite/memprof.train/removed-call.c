/* A cold allocation that only the hinted build removes is reported, also where
   its function is inlined.  */
/* { dg-variants "-O0" } */
/* { dg-use-options "-O2 -fopt-info-ipa-missed" } */
/* { dg-exact { scan-messages {of 300 bytes gets no cold hint: its call in main is not in the optimized code} 1 } } */
/* { dg-exact { scan-messages {of 400 bytes gets no cold hint: its call in waste is not in the optimized code} 1 } } */
/* { dg-exact { scan-messages {gets no cold hint} 2 } } */
#include "check.h"
#include <stdlib.h>

static void waste (void) { void *unused = malloc (400); (void) unused; }

int
main (void)
{
  void *unused = malloc (300);
  (void) unused;
  waste ();
  COLD (malloc (100), 100);
  BUSY (malloc (200), 200);
}

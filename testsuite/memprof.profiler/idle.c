/* Two allocations are never touched, and two are.  */
#include <stdlib.h>

static volatile char *volatile kept;

int
main (void)
{
  kept = malloc (1001);
  (kept = malloc (1002))[5] = 1;
  kept = malloc (1003);
  (kept = malloc (1004))[1000] = 1;
  return 0;
}

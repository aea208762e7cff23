/* One macro makes more calls than its line has columns in GCC's line map, and
   each still is a context of its own.  */
/* { dg-planners exact } */
#include "check.h"
#include <stdlib.h>

NOINLINE void *leaf (size_t n) { return malloc (n); }

#define TWO BUSY (leaf (100), 100); COLD (leaf (200), 200);
#define TIMES4(x) x x x x

int
main (void)
{
  TIMES4 (TIMES4 (TIMES4 (TWO)))
}

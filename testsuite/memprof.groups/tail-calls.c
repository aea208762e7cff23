/* An endless chain of tail calls through a marked call runs in constant stack.  */
/* { dg-use-options "-fopt-info-optimized" } */
/* { dg-final { scan-messages {mark 0 is carried by the thread-local word} 1 } } */
#include "check.h"
#include <stdlib.h>

static void *step (long steps);
static void *(*volatile next) (long) = step;

static NOINLINE void *
again (long steps)
{
  return next (steps - 1);
}

static void *
step (long steps)
{
  return steps ? again (steps) : malloc (1000);
}

int
main (void)
{
  for (long i = 0; i < (long) opaque (3); i++)
    {
      long steps = getenv ("CHECK_HINTS") ? i * 10000000 : i;
      expect_block (next (steps), 1000, i ? COLD_BLOCK : BUSY_BLOCK, __LINE__);
    }
}

/* BUILD is tail-recursive, and MAKE is hot but for one call.  */
#include "check.h"
#include <stdlib.h>

static void *volatile kept;

NOINLINE void *make (size_t n) { return malloc (n); }
NOINLINE void *build (size_t depth, size_t n) { return depth ? build (depth - 1, n) : make (n); }

int
main (void)
{
  COLD (make (100), 100);
  for (int i = 0; i < 200000; i++)
    free (kept = make (8));
  /* As a loop, BUILD cannot tell these apart.  */
  for (size_t depth = 0; depth < opaque (2); depth++)
    expect_block (build (depth, 200), 200, depth ? BUSY_BLOCK : MISSED_BLOCK, __LINE__);
}

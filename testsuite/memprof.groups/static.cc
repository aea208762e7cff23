/* Clones carry a mark through a recursion at any depth, with no code at run
   time.  */
/* { dg-use-options "-fopt-info-optimized" } */
/* { dg-final { scan-messages {mark 0 is carried by clones} 1 } } */
/* { dg-final { scan-symbols {descend.*\.memprof_marks\.} 1 } } */
/* { dg-final { scan-symbols {__memprof_(clear_)?marks} 0 } } */
#include "check.h"
#include <cstdlib>

static NOINLINE char *
descend (int depth)
{
  if (!depth)
    return new char[1000];
  char *block = descend (depth - 1);
  opaque (0);
  return block;
}

int
main ()
{
  int deeper = getenv ("CHECK_HINTS") ? 20 : 0;
  COLD (descend (3 + deeper), 1000);
  BUSY (descend (1 + deeper), 1000);
}

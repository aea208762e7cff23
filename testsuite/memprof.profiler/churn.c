/* Ten million small allocations, fifty calls deep.  */
#include <stdlib.h>

static void *volatile kept;

__attribute__ ((noipa)) void
descend (int depth)
{
  if (depth)
    descend (depth - 1);
  else
    for (int i = 0; i < 10000000; i++)
      free (kept = malloc (24));
  kept = NULL;
}

int
main (void)
{
  descend (50);
  return 0;
}

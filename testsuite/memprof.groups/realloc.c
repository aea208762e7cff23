/* A cold block leaves the cold heap when an allocation that is not placed grows it.  */
#include "check.h"
#include <stdlib.h>

int
main (void)
{
  char *block = malloc (1000);
  COLD (block, 1000);
  if (!getenv ("CHECK_HINTS"))
    block = NULL;
  BUSY (realloc (block, 100000), 100000);
}

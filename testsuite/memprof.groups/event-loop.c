/* What a library's callback allocates does not inherit the library's hint.  */
#include "check.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

static int
compare (const void *left, const void *right)
{
  if (getenv ("CHECK_HINTS"))
    BUSY (strdup ("not seen in training"), 21);
  else
    BUSY (malloc (21), 21);
  return left < right ? -1 : left > right;
}

int
main (void)
{
  static char keys[200];
  void *root = NULL;
  for (int i = 0; i < 200; i++)
    tsearch (&keys[i], &root, compare);
  COLD (malloc (1000), 1000);
}

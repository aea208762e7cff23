/* A file through which contexts pass, and which never allocates.  */
#include "check.h"

char *leaf (size_t size);

NOINLINE char *
middle (size_t size)
{
  return leaf (size);
}

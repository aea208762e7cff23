/* ipa-cp finds that a clone's realloc is always given NULL.  It must not become
   an unhinted malloc.  */
/* { dg-variants "-O3 -flto" "-O3" } */
/* { dg-exact { scan-symbols {grow\.memprof\.1\.constprop} } } */
#include "check.h"
#include <stdlib.h>

static NOINLINE void *
grow (void *block, size_t size)
{
  return realloc (block, size);
}

int
main (void)
{
  COLD (grow (NULL, opaque (500)), 500);
  BUSY (grow (malloc (opaque (1)), opaque (600)), 600);
}

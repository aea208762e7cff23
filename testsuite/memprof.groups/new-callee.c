/* A mark holds under a pointer call that training did not make.  */
#include "check.h"
#include <stdlib.h>

static NOINLINE void *leaf (void) { return malloc (1000); }
static void *detour (void) { return leaf (); }
static void *(*volatile pointer) (void) = detour;

static NOINLINE void *
get (void)
{
  return getenv ("CHECK_HINTS") ? pointer () : leaf ();
}

int
main (void)
{
  COLD (get (), 1000);
  BUSY (get (), 1000);
}

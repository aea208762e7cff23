/* Under a caller that the profile lacks, a function has the same hints whether it is
   inlined or not: those that do not depend on its callers.  */
/* { dg-variants "-O2 -flto -DHOW=INLINE" "-O2 -DHOW=INLINE" "-O2 -DHOW=NOINLINE" } */
/* { dg-use-options "-DEDITED -fopt-info-ipa-missed @cloning-cold-threshold=30" } */
/* { dg-final { scan-messages {missed: memprof} 0 } } */
#include "check.h"
#include <stdlib.h>
#include <string.h>

NOINLINE void *leaf (size_t n) { return malloc (n); }
static HOW void *record (size_t n) { return malloc (n); }
static HOW void *through (size_t n) { return leaf (n); }
static HOW void *copy (const char *text) { return strdup (text); }
static HOW void *mixed (size_t n) { return calloc (n, 1); }
static HOW void *mixed_through (size_t n) { return leaf (n); }

#define USE_ALL() \
  do { \
    COLD (record (100), 100); \
    COLD (through (200), 200); \
    COLD (copy (getenv ("PATH")), 1); \
    BUSY (mixed (400), 400); \
    BUSY (mixed_through (500), 500); \
  } while (0)

NOINLINE void load (void) { USE_ALL (); }
NOINLINE void restore (void) { USE_ALL (); }

int
main (void)
{
  COLD (mixed (600), 600);
  COLD (mixed_through (700), 700);
#ifdef EDITED
  int edited = opaque (1);
#else
  int edited = opaque (0);
#endif
  if (!edited)
    {
      load ();
      load ();
    }
  else
    {
      /* A function that never ran, and calls that never ran in one that did.  */
      restore ();
      USE_ALL ();
    }
}

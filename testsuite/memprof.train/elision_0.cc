/* A hinted allocation is still elided with its release, once LTO has inlined
   enough to see both.  What escapes keeps its hint.  */
/* { dg-variants "-O2 -flto" } */
/* { dg-use-options "-fopt-info-ipa" } */
/* { dg-exact { scan-messages {memprof: call of (operator new|malloc) in .* passes hint} 2 } } */
/* The C++ library may have made its buffer for exceptions since the count began.  */
/* { dg-final { scan-output {^memprof-alloc: other: (?:1 allocations, 200|2 allocations, 7\d{4}) bytes$} } } */
#include "check.h"
#include <cstdlib>

int peek (int *);

NOINLINE int
short_lived (int n)
{
  int *a = new int (n);
  int *b = static_cast<int *> (malloc (sizeof *b));
  *b = n;
  int sum = peek (a) + peek (b);
  delete a;
  free (b);
  return sum;
}

int
main ()
{
  COLD (::operator new (100), 100);
  BUSY (malloc (200), 200);
  return short_lived (opaque (3)) != 6;
}

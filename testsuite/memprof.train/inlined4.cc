/* One function holds two unrolled calls with frames 2,3, and another holds a
   call with frames 2,3,4, which main calls once cold and once not.  That takes
   two clones, and the pair is left alone.  (LLVM's inlined4.)  */
/* { dg-use-options "@dump -fopt-info-ipa" } */
/* { dg-exact { scan-dump memprof-match {^call in _Z5threemPPci: 2 frames$} } } */
/* { dg-exact { scan-dump memprof-match {^call in _Z4fourm: 3 frames$} } } */
/* { dg-exact { scan-messages {memprof: created clone} 2 } } */
/* { dg-exact { scan-messages {memprof: created clone (one|four)\.memprof\.1$} 2 } } */
/* { dg-exact { scan-messages {memprof: call in three} 0 } } */
#include "check.h"

NOINLINE char *one (size_t n) { return new char[n]; }
INLINE char *two (size_t n) { return one (n); }

__attribute__ ((always_inline, used)) inline void
three (size_t n, char **blocks, int count)
{
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++)
    if (i < count)
      blocks[i] = two (n);
}

NOINLINE char *four (size_t n) { char *block; three (n, &block, 1); return block; }

int
main ()
{
  BUSY (four (opaque (100)), 100);
  COLD (four (opaque (200)), 200);
}

/* A allocates; B and E call A; C and D call B.  B is inlined into C early, while
   A still is a call, and A is inlined into B only later.  The context through C
   must survive, and so must those of the out-of-line originals.  */
/* { dg-variants "-O2 -flto" "-O2" } */
/* { dg-options "--param=early-inlining-insns=0" } */
/* { dg-use-options "@dump -fopt-info-inline" } */
/* { dg-exact { scan-dump memprof-match {^call in _Z1Cm: 2 frames$} 1 } } */
/* { dg-exact { scan-dump memprof-match {^allocation in _Z1Am: 1 frames$} 1 } } */
/* { dg-final { scan-messages {Inlined .*\mA\M.* into .*\m[BC]\M} } } */
#include "check.h"

inline char *A (size_t n) { opaque (n); return new char[n]; }
__attribute__ ((always_inline, used)) inline char *B (size_t n) { return A (n); }
char *(*volatile out_of_line_B) (size_t) = B;
NOINLINE char *C (size_t n) { return B (n); }
NOINLINE char *D (size_t n) { return out_of_line_B (n); }
NOINLINE char *E (size_t n) { return A (n); }

int
main ()
{
  COLD (C (opaque (100)), 100);
  BUSY (D (opaque (200)), 200);
  COLD (D (opaque (300)), 300);
  BUSY (E (opaque (400)), 400);
}

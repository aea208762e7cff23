/* A chain three deep, across files, is cloned once; the originals stay notcold.
   Another call on the same line and column is left alone.
   (LLVM's basic and aliased-location.)  */
/* { dg-variants "-O1 -flto" "-O2 -flto -g" "-O3 -flto -g0" "-Og -flto" } */
/* { dg-exact { scan-symbols { t _Z\d(inner|middle|outer)m\.memprof\.1$} 3 } } */
/* { dg-exact { scan-symbols {\.memprof\.} 3 } } */
#include "check.h"

char *outer (size_t);
NOINLINE size_t beside (size_t n) { return opaque (n); }

int
main ()
{
  BUSY (outer (opaque (100)), 100);
  COLD (outer (beside (200)), 200);
}

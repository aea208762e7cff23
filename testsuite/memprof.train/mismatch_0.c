/* A callee is declared with another type than it has, and is called through a
   pointer of that type too.  (LLVM's memprof_callee_type_mismatch.)  */
/* { dg-variants "-O2 -flto -Wno-lto-type-mismatch" } */
#include "check.h"

unsigned long leaf (size_t);
unsigned long (*volatile pointer) (size_t) = leaf;

int
main (void)
{
  COLD ((void *) leaf (100), 100);
  BUSY ((void *) leaf (200), 200);
  COLD ((void *) pointer (300), 300);
}

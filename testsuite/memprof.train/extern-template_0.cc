/* A template that another of the program's files instantiates keeps its frames,
   whichever build inlines it.  */
/* { dg-variants "-O2 -flto" "-O3 -flto" } */
#include "extern-template.h"

int
main ()
{
  Buffer<char> idle, busy;
  idle.grow (opaque (100));
  busy.grow (opaque (200));
  COLD (idle.data, 100);
  BUSY (busy.data, 200);
}

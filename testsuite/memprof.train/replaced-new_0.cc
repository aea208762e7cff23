/* The program's own operator new puts a header before each block.  No hinted
   block reaches its delete, and its malloc gets the hints instead.  */
/* { dg-variants "-O2 -flto" } */
/* { dg-final { scan-symbols {12__hot_cold_t} 0 } } */
#include "check.h"

int
main ()
{
  COLD (new char[100], 100);
  BUSY (new char[200], 200);
  char *volatile brief = new char[300];
  delete[] brief;
}

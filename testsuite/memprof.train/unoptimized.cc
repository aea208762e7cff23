/* At -O0 nothing is cloned, but an allocation of one type gets its hint.  */
/* { dg-variants "-O0" "-O0 -flto -g" } */
#include "check.h"
#include <cstdlib>
#include <cstring>

int
main ()
{
  COLD (new char[100], 100);
  BUSY (new char[200], 200);
  COLD (strdup (getenv ("PATH")), 1);
}

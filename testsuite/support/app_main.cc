/* The main file of a small program with each kind of allocation, for the tests
   of linking and of reports.  Every context has its own size.  */
#include "check.h"
#include <cstdlib>

char *middle (size_t size);
void *c_block (size_t size);
char *c_string (size_t size);

int
main ()
{
  COLD (middle (opaque (1100)), 1100);
  BUSY (middle (opaque (1200)), 1200);
  COLD (c_block (opaque (1300)), 1300);
  BUSY (c_block (opaque (1400)), 1400);
  COLD (c_string (opaque (1500)), 1500);
  COLD (new char[1600], 1600);
  BUSY (new char[1700], 1700);
}

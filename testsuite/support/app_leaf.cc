/* The allocations of the small program.  */
#include "check.h"
#include <cstdlib>
#include <cstring>

NOINLINE char *
leaf (size_t size)
{
  return new char[size];
}

NOINLINE void *
c_block (size_t size)
{
  return malloc (size);
}

NOINLINE char *
c_string (size_t size)
{
  static char text[2000];
  memset (text, 'x', size - 1);
  return strdup (text);
}

/* Clang inlines std::string's members, which allocate inside libstdc++.  */
#include "check.h"
#include <string>

static NOINLINE const char *
room (size_t size)
{
  auto *text = new std::string;
  text->append (size, 'x');
  return text->data ();
}

static NOINLINE const char *
filled (size_t size)
{
  return (new std::string (size, 'x'))->data ();
}

int
main ()
{
  COLD (filled (100000), 100000);
  WARM (filled (2000), 2000);
  COLD (room (300000), 300000);
  WARM (room (4000), 4000);
}

/* In strings.yaml, a member of std::string is inlined and allocates.  */
#include "check.h"
#include <string>

static NOINLINE const char *
room (std::string *text, size_t size)
{
  text->append (size, 'x');
  return text->data ();
}

int
main ()
{
  static std::string first, second;
  const char *cold = room (&first, 3000);
  const char *busy = room (&second, 4000);
  COLD (cold, 3000);
  BUSY (busy, 4000);
}

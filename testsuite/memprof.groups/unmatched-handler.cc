/* An exception clears a mark even if the frame's handlers do not match it, and code
   that restores no marks catches it.  */
#include "check.h"
#include <cstdlib>
#include <istream>

static bool fail;

__attribute__ ((noipa)) void *
get ()
{
  if (fail)
    throw 1;
  return malloc (1000);
}

__attribute__ ((noipa)) void
guarded (int copy)
{
  try
    {
      COLD (get (), 1000);
    }
  catch (float)
    {
      abort ();
    }
}

struct Buffer : std::streambuf
{
  int_type underflow () override { guarded (1); return traits_type::eof (); }
};

int
main ()
{
  guarded (0);
  fail = true;
  Buffer buffer;
  std::istream input (&buffer);
  /* The library catches what the buffer throws.  */
  input.get ();
  fail = !input.bad ();
  BUSY (get (), 1000);
  BUSY (get (), 1000);
}

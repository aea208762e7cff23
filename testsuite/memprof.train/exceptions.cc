/* A hinted new still runs the new_handler, throws, unwinds through destructors,
   and is undone when its constructor throws.  */
/* { dg-final { scan-output {^handler 4, destroyed 2, caught 4, null 2$} } } */
#include "check.h"
#include <cstdio>
#include <new>

static int handled, destroyed, caught, null;
struct Guard { ~Guard () { destroyed++; } };
struct Thrower
{
  NOINLINE Thrower (bool fail) { if (fail) throw 1; }
  char bytes[300];
};

static void handler () { handled++; std::set_new_handler (nullptr); }
NOINLINE char *guarded (size_t size) { Guard guard; return new char[size]; }
NOINLINE char *quiet (size_t size) { return new (std::nothrow) char[size]; }
NOINLINE Thrower *construct (bool fail) { return new Thrower (fail); }

template <bool cold> NOINLINE void
exercise ()
{
  for (size_t round = 0; round < opaque (2); round++)
    {
      size_t size = round ? opaque (1UL << 60) : 300;
      expectation expected = cold ? COLD_BLOCK : BUSY_BLOCK;
      try
        {
          std::set_new_handler (handler);
          expect_block (guarded (size), size, expected, __LINE__);
          destroyed--;
        }
      catch (const std::bad_alloc &) { caught++; }
      std::set_new_handler (handler);
      if (char *block = quiet (size))
        expect_block (block, size, expected, __LINE__);
      else
        null++;
      try { expect_block (construct (round), 300, expected, __LINE__); }
      catch (int) { caught++; }
    }
}

int
main ()
{
  exercise<true> ();
  exercise<false> ();
  printf ("handler %d, destroyed %d, caught %d, null %d\n", handled, destroyed, caught, null);
}

/* A thunk that adjusts its result has a body from the start, into which its
   target is inlined early.  */
/* { dg-variants "-O2" "-O3 -flto" "-Os -flto -g" } */
#include "check.h"

struct Shape { virtual Shape *copy () const = 0; char name[100]; };
struct Square : virtual Shape { Square *copy () const override { return new Square; } };

Shape *volatile original;

NOINLINE void *whole (Shape *shape) { return dynamic_cast<void *> (shape); }

int
main ()
{
  original = new Square;
  COLD (whole (original->copy ()), sizeof (Square));
  BUSY (whole (original->copy ()), sizeof (Square));
}

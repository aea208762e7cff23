/* Frames of tail calls are in the profile, also where two chains of them lead to
   one allocation, or through a pointer.  Like calls in two branches, and calls
   from one macro, keep their own contexts.  (LLVM's tailcall,
   tailcall-nonunique and tailcall-aliased-location.)  */
#include "check.h"
#include <stdlib.h>

#define EITHER(first, call) ((first) ? call : call)

NOINLINE void *leaf (size_t n) { return malloc (n); }
NOINLINE void *left (size_t n) { return leaf (n); }
NOINLINE void *right (size_t n) { return leaf (n); }
NOINLINE void *fork_ (size_t way, size_t n) { return way ? left (n) : right (n); }
NOINLINE void *through (void *(*function) (size_t), size_t n) { return function (n); }
NOINLINE void *in_macro (size_t way, size_t n) { return EITHER (way, leaf (n)); }

NOINLINE void *
branches (size_t way, size_t n)
{
  if (way)
    return malloc (n);
  else
    return malloc (n);
}

int
main (void)
{
  for (size_t way = 0; way < opaque (2); way++)
    {
      enum expectation expected = way ? COLD_BLOCK : BUSY_BLOCK;
      expect_block (fork_ (way, 100), 100, expected, __LINE__);
      expect_block (through (way ? left : right, 200), 200, expected, __LINE__);
      expect_block (in_macro (way, 300), 300, expected, __LINE__);
      expect_block (branches (way, 400), 400, expected, __LINE__);
    }
}

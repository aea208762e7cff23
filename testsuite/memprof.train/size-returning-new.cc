// Both forms of size-returning new get their hints, and a capacity that sized delete takes.
// { dg-options "-std=c++17" }
#include "check.h"
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memprof.h>

static NOINLINE void *
make (size_t size)
{
  __sized_ptr_t block = __size_returning_new (size);
  if (block.n < size)
    abort ();
  return block.p;
}

static NOINLINE void *
make_aligned (size_t size)
{
  __sized_ptr_t block = __size_returning_new_aligned (size, std::align_val_t (256));
  if (block.n < size || (uintptr_t) block.p % 256)
    abort ();
  return block.p;
}

int
main ()
{
  COLD (make (1001), 1001);
  BUSY (make (101), 101);
  COLD (make_aligned (2001), 2001);
  BUSY (make_aligned (201), 201);
  __sized_ptr_t block = __size_returning_new_hot_cold (opaque (21), 128);
  ::operator delete (memset (block.p, 1, block.n), block.n);
  block = __size_returning_new_aligned_hot_cold (opaque (21), std::align_val_t (64), 128);
  ::operator delete (memset (block.p, 1, block.n), block.n, std::align_val_t (64));
  try
    {
      __size_returning_new (opaque (SIZE_MAX / 2));
      abort ();
    }
  catch (std::bad_alloc &)
    {
    }
}

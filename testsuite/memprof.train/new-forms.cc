/* All eight forms of new get their hints, from expressions, std::allocator and
   direct calls.  A hint that was written by hand stays.  */
/* { dg-options "-std=c++17" } */
/* { dg-use-options "-fopt-info-ipa-missed" } */
/* { dg-final { scan-symbols { w __memprof_forward_new} 4 } } */
/* { dg-final { scan-messages {missed: memprof: .* 701 bytes .* written by hand} 1 } } */
#include "check.h"
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <memprof.h>

struct Plain { char bytes[400]; };
struct alignas (256) Aligned { char bytes[512]; };

NOINLINE void *
make (int form)
{
  switch (form)
    {
    case 0: return new Plain;
    case 1: return new Plain[opaque (1)];
    case 2: return new (std::nothrow) Plain;
    case 3: return new (std::nothrow) Plain[opaque (1)];
    case 4: return std::allocator<Plain> ().allocate (opaque (1));
    case 5: return ::operator new (400);
    case 6: return new Aligned;
    case 7: return new Aligned[opaque (1)];
    case 8: return new (std::nothrow) Aligned;
    default: return new (std::nothrow) Aligned[opaque (1)];
    }
}

int
main ()
{
  for (int form = 0; form < 10; form++)
    {
      void *cold = make (opaque (form));
      void *busy = make (opaque (form));
      if (form >= 6 && ((uintptr_t) cold | (uintptr_t) busy) % 256)
        abort ();
      COLD (cold, 400);
      BUSY (busy, 400);
    }
  SWEPT (new (__hot_cold_t (MEMPROF_COLD)) char[700], 700);
  MISSED (new (__hot_cold_t (MEMPROF_HOT)) char[701], 701);
}

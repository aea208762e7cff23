/* Virtual calls with several targets in another file, through thunks of both
   kinds, and where GCC finds the target by itself.  Direct calls reach the same
   allocation.  (LLVM's indirectcall and memprof-icp.)  */
/* { dg-variants "-O2 -flto" "-O3 -flto -g -flto-partition=max" "-Os -flto" "-O2 -flto -fPIC -fno-semantic-interposition" } */
/* { dg-use-options "-fopt-info-ipa" } */
/* { dg-exact { scan-messages {memprof: call in call.* promoted and redirected to clone Second::make} } } */
#include "indirect.h"

NOINLINE char *call (Maker *maker, size_t n) { return maker->make (n); }
NOINLINE Product *call_covariant (Factory *factory) { return factory->create (); }
static char *known (Maker *maker, size_t n) { return maker->make (n); }

int
main ()
{
  for (size_t kind = 0; kind < opaque (4); kind++)
    {
      BUSY (call (get_maker (kind), 100), 100);
      COLD (call (get_maker (kind), 200), 200);
      expect_block (get_maker (kind)->make (300), 300, kind % 2 ? COLD_BLOCK : BUSY_BLOCK, __LINE__);
    }
  Second second;
  BUSY (known (&second, 400), 400);
  COLD (known (&second, 500), 500);
  BUSY (leaf (600), 600);
  COLD (leaf (700), 700);
  BUSY (call_covariant (get_factory ()), sizeof (Product));
  COLD (call_covariant (get_factory ()), sizeof (Product));
}

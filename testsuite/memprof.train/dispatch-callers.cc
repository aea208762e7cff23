/* The callers of an ifunc or a multiversioned function are told apart in the profile.
   No clone can serve them, and the remark says so.  */
/* { dg-use-options "-fopt-info-ipa-missed" } */
/* { dg-marks { scan-messages {missed: memprof: .*no (cold )?hint} 0 } } */
/* { dg-exact { scan-messages {missed: memprof} 3 } } */
/* { dg-exact { scan-messages {of [135]00 bytes .*: its call in main is of an ifunc or a multiversioned} 3 } } */
#include "check.h"
#include <cstdlib>

extern "C"
{
  static void *plain (size_t n) { return malloc (n); }
  static auto resolve () { return plain; }
  void *chosen (size_t) __attribute__ ((ifunc ("resolve")));
}

#ifdef __x86_64__
__attribute__ ((target ("avx2"))) void *versioned (size_t n) { return malloc (n); }
__attribute__ ((target ("default"))) void *versioned (size_t n) { return calloc (n, 1); }
__attribute__ ((target_clones ("avx2", "default"))) void *cloned (size_t n) { return malloc (n); }
#else
#define versioned chosen
#define cloned chosen
#endif

int
main ()
{
  MARKED (chosen (100), 100);
  BUSY (chosen (200), 200);
  MARKED (versioned (300), 300);
  BUSY (versioned (400), 400);
  MARKED (cloned (500), 500);
  BUSY (cloned (600), 600);
}

/* Each early-inlined copy of an allocation keeps just its own contexts: two
   settle without cloning, and one stays mixed.  A copy in a function that
   never ran is matched by its inner frames, as it would be without inlining.
   (LLVM's memprof_inline and memprof_inline2.)  */
/* { dg-use-options "@dump" } */
/* { dg-exact { scan-dump memprof-match {^allocation in } 4 } } */
/* { dg-exact { scan-dump memprof-match {^call in _Z5takenm: 2 frames$} 1 } } */
/* { dg-exact { scan-dump memprof-match {^allocation in _Z10unprofiledm: 1 frames$} 1 } } */
/* { dg-exact { scan-dump memprof-match { in _Z6bypassm: 2 frames$} 2 } } */
/* { dg-exact { scan-symbols {\.memprof\.} 1 } } */
#include "check.h"
#include <cstdlib>

INLINE char *make (size_t n) { return new char[n]; }
NOINLINE char *mixed (size_t n) { return make (n); }
INLINE char *either (bool first, size_t n) { return first ? mixed (n) : mixed (n + 1); }

NOINLINE char *taken (size_t n) { return either (true, n); }
/* The profile has only one of its two pairs of frames.  Both get a record.  */
NOINLINE char *bypass (size_t n) { return either (opaque (0), n); }
NOINLINE char *unprofiled (size_t n) { opaque (*make (n)); return either (opaque (1), n); }

int
main ()
{
  COLD (make (100), 100);
  BUSY (make (200), 200);
  COLD (taken (opaque (300)), 300);
  BUSY (bypass (opaque (400)), 400);
  if (getenv ("CHECK_HINTS") && opaque (0))
    unprofiled (1);
}

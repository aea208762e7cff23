/* The profile lacks the innermost frame, since the wrapper was a library's in the
   profiling build.  The call is matched from the next frame.
   (LLVM's memprof_missing_leaf.)  */
/* { dg-use-options "-DOUR_OWN" } */
#include "check.h"
#include <stdlib.h>

#ifdef OUR_OWN
static
#else
extern __attribute__ ((gnu_inline))
#endif
INLINE void *wrapper (size_t n) { return malloc (n); }

NOINLINE void *make (size_t n) { return wrapper (n); }

int
main (void)
{
  COLD (make (100), 100);
  BUSY (make (200), 200);
}

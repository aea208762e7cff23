/* idle-profiler.c -- the profiler's calls, in a build that does not
   profile.  */
#include "runtime/support.h"

int
memprof_dump (void)
{
  return 0;
}

void
memprof_reset (void)
{
}

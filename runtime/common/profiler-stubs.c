/* SPDX-License-Identifier: MIT */
/* profiler-stubs.c -- the profiler's public functions, for the libraries that
   do not profile.  */
#include "runtime/common/public-api.h"

int
memprof_dump (void)
{
  return 0;
}

void
memprof_reset (void)
{
}

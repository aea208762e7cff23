/* SPDX-License-Identifier: MIT */
/* fallback.c -- libmemprof-fallback, which comes with each hinted shared
   object.

   An allocator must serve the whole process or none of it, so it cannot come
   in with a shared object.  The functions here ignore their hints.  Those of
   libmemprof-alloc take their place where the program has that.  The plugin's
   own calls need neither library, since they test for the allocator.  */

#include "runtime/allocator/options.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/support/write.h"

/* The allocator or the profiler defines this.  */
extern MP_EXPORT const char __memprof_runtime __attribute__ ((weak));

const char mp_library_name[] = "memprof-alloc";

int
memprof_is_cold (const void *pointer)
{
  (void) pointer;
  return 0;
}

/* Say at exit that the hints were lost, if statistics were asked for.  */

static __attribute__ ((destructor)) void
finish (void)
{
  if (&__memprof_runtime)
    return;
  mp_read_allocator_options ();
  if (mp_options.stats)
    mp_message ("hints were ignored: only a shared object was built with "
                "hints; link the program with the flags from 'memprof flags', "
                "or preload libmemprof-alloc",
                NULL);
}

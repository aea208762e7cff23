/* same-pages.c -- preloaded, this gives plain jemalloc our huge-page setting
   and nothing else of ours, as the baseline for what hints gain.  */
#include "runtime/allocator/allocator.h"

const char mp_library_name[] = "same-pages";

/* Tend the arenas of the main thread, which is all that the workloads
   have.  */

static __attribute__ ((constructor)) void
start (void)
{
  mp_tend_thread_arenas ();
}

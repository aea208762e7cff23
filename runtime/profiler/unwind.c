/* unwind.c -- list the return addresses on the stack, from unwind tables.

   libunwind is quick because it caches how to step over each address.  But
   that cache outlives dlclose, and it finds tables under a lock of the dynamic
   loader, which a forked child may inherit held.  In those cases libgcc's
   unwinder takes over, which is slower and needs neither.  */
#include "runtime/profiler/profiler.h"
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <unwind.h>

struct trace
{
  void **addresses;
  size_t count, most;
};

static _Atomic bool distrusted;

void
mp_distrust_libunwind (void)
{
  distrusted = true;
}

/* Add the address of FRAME to the trace DATA.  */

static _Unwind_Reason_Code
add_frame (struct _Unwind_Context *frame, void *data)
{
  struct trace *trace = data;
  trace->addresses[trace->count++] = (void *) _Unwind_GetIP (frame);
  return trace->count < trace->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

size_t
mp_backtrace (void **addresses, size_t most)
{
  static _Atomic bool configured;
  if (distrusted)
    {
      struct trace trace = { addresses, 0, most };
      _Unwind_Backtrace (add_frame, &trace);
      return trace.count;
    }
  /* Its shared cache has a lock, which could wait for the loader's while the
     loader calls malloc.  The cache that matters is each thread's own.  */
  if (!configured)
    {
      unw_set_caching_policy (unw_local_addr_space, UNW_CACHE_NONE);
      configured = true;
    }
  return unw_backtrace (addresses, (int) most);
}

/* SPDX-License-Identifier: MIT */
/* unwind.c -- list the return addresses on the stack, from unwind tables.

   libgcc's unwinder holds no file descriptor, and no cache that dlclose could
   invalidate.  The library links its own copy of it.  The process's copy calls
   malloc while it holds the lock on the frames that a JIT has registered, and
   would deadlock here.  */
#include "runtime/profiler/contexts/unwind.h"
#include <unwind.h>

struct trace
{
  void **addresses;
  size_t count, limit;
};

/* Add the address of FRAME to the trace DATA.  */

static _Unwind_Reason_Code
add_frame (struct _Unwind_Context *frame, void *data)
{
  struct trace *trace = data;
  trace->addresses[trace->count++] = (void *) _Unwind_GetIP (frame);
  return trace->count < trace->limit ? _URC_NO_REASON : _URC_END_OF_STACK;
}

size_t
mp_backtrace (void **addresses, size_t limit)
{
  struct trace trace = { addresses, 0, limit };
  _Unwind_Backtrace (add_frame, &trace);
  return trace.count;
}

/* SPDX-License-Identifier: MIT */
/* unwind.c -- list the return addresses on the stack, from unwind tables.

   libgcc's unwinder holds no file descriptor, and no cache that dlclose could
   invalidate.  The library links its own copy of it.  The process's copy calls
   malloc while it holds the lock on the frames that a JIT has registered, and
   would deadlock here.  */
#include "runtime/profiler/contexts/unwind.h"
#include "runtime/common/support/macros.h"
#include <stddef.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <unwind.h>

struct trace
{
  mp_frame_fn *visit;
  void *data;
  /* For __builtin_longjmp.  */
  void *exit[5];
};

/* The unwinding that this thread is doing.  */
static MP_THREAD_LOCAL struct trace *current;

extern const void *__real__Unwind_Find_FDE (void *address, void *bases);
extern const void *__wrap__Unwind_Find_FDE (void *address, void *bases);

/* Without a table for ADDRESS, libgcc would read the code there to look for a
   signal's trampoline.  But the outermost frame of a fiber may have any return
   address.  Only the vDSO has a trampoline without a table.  */

const void *
__wrap__Unwind_Find_FDE (void *address, void *bases)
{
  enum
  {
    VDSO_BYTES = 8192
  };
  const void *entry = __real__Unwind_Find_FDE (address, bases);
  if (entry || !current
      || (uintptr_t) address - getauxval (AT_SYSINFO_EHDR) < VDSO_BYTES)
    return entry;
  /* libgcc looks up the byte before a return address.  */
  current->visit (current->data, (char *) address + 1, NULL);
  __builtin_longjmp (current->exit, 1);
}

/* Pass FRAME to the trace DATA.  */

static _Unwind_Reason_Code
add_frame (struct _Unwind_Context *frame, void *data)
{
  struct trace *trace = data;
  return trace->visit (trace->data, (void *) _Unwind_GetIP (frame),
                       (void *const *) _Unwind_GetCFA (frame))
             ? _URC_NO_REASON
             : _URC_END_OF_STACK;
}

void
mp_backtrace (mp_frame_fn *visit, void *data)
{
  struct trace trace = { .visit = visit, .data = data };
  struct trace *outer = current;
  current = &trace;
  if (!__builtin_setjmp (trace.exit))
    _Unwind_Backtrace (add_frame, &trace);
  current = outer;
}

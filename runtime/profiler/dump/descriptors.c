/* SPDX-License-Identifier: MIT */
/* descriptors.c -- use a descriptor that the program's threads cannot see.
   A thread with its own copy of the descriptor table does the work, and the
   caller waits for it.  */
#include "runtime/profiler/dump/descriptors.h"
#include <sched.h>
#include <sys/single_threaded.h>

void
mp_call_with_own_descriptors (int (*function) (void *), void *data)
{
  static _Alignas(16) char stack[1 << 16];
  if (__libc_single_threaded
      || clone (function, stack + sizeof stack,
                CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD
                    | CLONE_VFORK,
                data)
             < 0)
    function (data);
}

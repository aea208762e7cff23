/* SPDX-License-Identifier: MIT */
/* marks.c -- the marked calls that are on this thread's stack.  */
#include "runtime/common/marks.h"
#include "profile/format/abi.h"
#include "runtime/common/thread-hint.h"

MP_THREAD_LOCAL uint64_t __memprof_marks_v1;
const char __memprof_runtime;

uint64_t
__memprof_set_marks (uint64_t marks)
{
  uint64_t outer = __memprof_marks_v1;
  __memprof_marks_v1 = outer | marks;
  return marks & ~outer;
}

void
__memprof_clear_marks (uint64_t changed)
{
  __memprof_marks_v1 &= ~changed;
}

uint64_t
__memprof_save_marks (uint64_t purpose)
{
  uint64_t marks = __memprof_marks_v1;
  if (purpose == MP_SAVE_FOR_SWITCH)
    mp_reset_thread_state ();
  return marks + 1;
}

void
__memprof_restore_marks (uint64_t saved)
{
  if (!saved)
    return;
  mp_reset_thread_state ();
  __memprof_marks_v1 = saved - 1;
}

void
mp_reset_thread_state (void)
{
  mp_thread_hint = (struct mp_thread_hint){ 0 };
  __memprof_marks_v1 = 0;
}

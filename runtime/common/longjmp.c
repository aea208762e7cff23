/* SPDX-License-Identifier: MIT */
/* longjmp.c -- end the hint region that a longjmp may leave.  If the jump
   stays inside the region, a hint is lost, but no allocation gets a wrong
   one.  */
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"

/* <setjmp.h> would rename some of these under _FORTIFY_SOURCE.  */
#define JUMP(name)                                                            \
  extern MP_EXPORT void MP_REAL_NAME (name) (void *env, int value);           \
  MP_DEFINE (void, name, void *env, int value)                                \
  {                                                                           \
    mp_thread_hint = (struct mp_thread_hint){ 0 };                            \
    MP_REAL (name) (env, value);                                              \
  }

JUMP (longjmp)
JUMP (_longjmp)
JUMP (siglongjmp)
JUMP (__longjmp_chk)

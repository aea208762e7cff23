/* SPDX-License-Identifier: MIT */
/* longjmp.c -- end the scope that a longjmp may leave.  If the jump stays
   inside it after all, that loses a hint and never invents one.  */
#include "runtime/common/thread-hint.h"
#include "runtime/common/support/interpose.h"

/* <setjmp.h> would rename some of these under _FORTIFY_SOURCE.  */
#define JUMP(name)                                                            \
  extern MP_EXPORT void MP_HIDDEN_NAME (name) (void *place, int value);       \
  MP_DEFINE (void, name, void *place, int value)                              \
  {                                                                           \
    mp_ambient = (struct mp_ambient){ 0 };                                    \
    MP_HIDDEN (name) (place, value);                                          \
  }

JUMP (longjmp)
JUMP (_longjmp)
JUMP (siglongjmp)
JUMP (__longjmp_chk)

/* SPDX-License-Identifier: MIT */
/* nonlocal-jumps.c -- drop the marks and the hint region that a longjmp or a
   fiber switch leaves behind.  Where the thread lands in hinted code, that
   restores its own marks.  */
#include "runtime/common/marks.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"

/* <setjmp.h> would rename some of these under _FORTIFY_SOURCE.  */
#define JUMP(name)                                                            \
  extern MP_EXPORT void MP_REAL_NAME (name) (void *env, int value);           \
  MP_DEFINE (void, name, void *env, int value)                                \
  {                                                                           \
    mp_reset_thread_state ();                                                 \
    MP_REAL (name) (env, value);                                              \
  }

JUMP (longjmp)
JUMP (_longjmp)
JUMP (siglongjmp)
JUMP (__longjmp_chk)

extern MP_EXPORT int MP_REAL_NAME (setcontext) (const void *next);
extern MP_EXPORT int MP_REAL_NAME (swapcontext) (void *saved,
                                                 const void *next);

MP_DEFINE (int, setcontext, const void *next)
{
  mp_reset_thread_state ();
  return MP_REAL (setcontext) (next);
}

/* This must end in a tail call, since a context may be resumed twice.  */

extern MP_TAIL_CALLS MP_EXPORT int
    MP_WRAPPER_NAME (swapcontext) (void *saved, const void *next);
MP_DEFINE (int, swapcontext, void *saved, const void *next)
{
  mp_reset_thread_state ();
  return MP_REAL (swapcontext) (saved, next);
}

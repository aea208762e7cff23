/* SPDX-License-Identifier: MIT */
/* hinted-malloc.c -- the C functions of <memprof.h>.  */

#include "runtime/common/hinted-api.h"

#include <stdlib.h>

/* memprof_realloc promises that its result is in the heap of its hint.  */
#ifdef MP_FALLBACK
#define MUST_MOVE(value) (void) 0
#else
#define MUST_MOVE(value) mp_thread_hint.must_move = (value)
#endif

#define MP_MALLOC(type, name, size, factors, is_new_block, arguments, ...)    \
  type memprof_##name (__VA_ARGS__, uint8_t hint)                             \
  {                                                                           \
    MUST_MOVE (!(is_new_block));                                              \
    type result = MP_FORWARD (name, arguments, hint, name);                   \
    MUST_MOVE (false);                                                        \
    return result;                                                            \
  }
#include "profile/format/allocation-functions.def"

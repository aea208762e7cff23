/* SPDX-License-Identifier: MIT */
/* forward.h -- pass a hinted request to the function that the unhinted call
   would have reached.

   Only the linker knows which function that is: it may be a hidden operator
   new, or a wrapper that --wrap has put in place.  So the caller passes the
   address of the unhinted function as PLAIN, and the hint is stored as a
   one-shot hint until our malloc reads it.  The function that frees the memory
   then always matches the one that allocated it.  */
#ifndef MEMPROF_RUNTIME_COMMON_FORWARD_H
#define MEMPROF_RUNTIME_COMMON_FORWARD_H

#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"

/* HINT may have flags.  The exported names are weak aliases
   of the others, so that a library can put a faster path in front.  */
#define MP_DECLARE_FORWARDER(type, name, ...)                                 \
  extern __attribute__ ((visibility ("hidden"))) type mp_forward_##name (     \
      __VA_ARGS__, unsigned hint, type (*plain) (__VA_ARGS__));               \
  extern MP_EXPORT __typeof__ (mp_forward_##name) __memprof_forward_##name;

#define MP_MALLOC(type, name, size, factors, is_new_block, arguments, ...)    \
  MP_DECLARE_FORWARDER (type, name, __VA_ARGS__)
#define MP_NEW(name, suffix, alignment, nothrow, arguments, ...)              \
  MP_DECLARE_FORWARDER (void *, name, __VA_ARGS__)
#define MP_SIZED_NEW(name, operator, arguments, ...)                          \
  MP_DECLARE_FORWARDER (__sized_ptr_t, name, __VA_ARGS__)
#include "profile/format/allocation-functions.def"

#endif

/* SPDX-License-Identifier: MIT */
/* interpose.h -- interpose on a function of the C library.  A shared library
   defines the same name; a static link uses the linker's --wrap.  MP_REAL
   names the original function.  */
#ifndef MEMPROF_RUNTIME_COMMON_INTERPOSE_H
#define MEMPROF_RUNTIME_COMMON_INTERPOSE_H

#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"

#ifdef MP_STATIC_LINK
#define MP_WRAPPER_NAME(name) __wrap_##name
#define MP_REAL_NAME(name) __real_##name
#define MP_REAL(name) __real_##name
#else
#define MP_WRAPPER_NAME(name) name
#define MP_REAL_NAME(name) name
#define MP_REAL(name) MP_NEXT (name)
#endif

/* Start our definition of the function NAME, of TYPE and with the parameters
   that follow.  */
#define MP_DEFINE(type, name, ...)                                            \
  extern MP_EXPORT type MP_WRAPPER_NAME (name) (__VA_ARGS__);                 \
  type MP_WRAPPER_NAME (name) (__VA_ARGS__)

/* Make OTHER a second name of our definition of NAME, as it is in glibc.  */
#define MP_ALIAS(other, name)                                                 \
  extern MP_EXPORT __typeof__ (MP_WRAPPER_NAME (name)) MP_WRAPPER_NAME (      \
      other) __attribute__ ((alias (MP_STRING (MP_WRAPPER_NAME (name))),      \
                             copy (MP_WRAPPER_NAME (name))))
#define MP_STRING(name) MP_STRING_1 (name)
#define MP_STRING_1(name) #name

#endif

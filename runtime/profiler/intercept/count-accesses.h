/* SPDX-License-Identifier: MIT */
/* count-accesses.h -- replace a function of the C library with one that counts
   its accesses, whichever code calls it.  Each 8 bytes, rounded up, count as
   one access.  */
#ifndef MEMPROF_RUNTIME_PROFILER_INTERCEPT_COUNT_ACCESSES_H
#define MEMPROF_RUNTIME_PROFILER_INTERCEPT_COUNT_ACCESSES_H

#include "profile/format/abi.h"
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/heap/sample.h"
#include "runtime/profiler/state/tls.h"
#include <string.h>

/* Count the accesses to the SIZE bytes at ADDRESS.  */

static inline void
touch (const void *address, size_t size)
{
  int64_t counter = (int64_t) (__memprof_thread_v1[MP_TLS_SAMPLING_COUNTER]
                               - (size + 7) / 8);
  if (MP_UNLIKELY (counter < 0))
    counter = mp_sample_bytes ((uintptr_t) address, size, counter);
  __memprof_thread_v1[MP_TLS_SAMPLING_COUNTER] = counter;
}

/* Return the bytes of STRING with its NUL, but at most LIMIT.  */

static inline size_t
string_bytes (const char *string, size_t limit)
{
  size_t length = MP_NEXT (strnlen) (string, limit);
  return length + (length < limit);
}

/* Begin the definition of the symbol NAME with TYPE and PARAMETERS.  It has
   another name in C, since glibc's headers make some of these functions
   macros, define them inline or redirect them.  */
#define REPLACE(type, name, parameters)                                       \
  extern MP_EXPORT type counted_##name parameters __asm__(#name);             \
  MP_DEFINE_NEXT (next_##name, #name);                                        \
  type counted_##name parameters

/* The function that NAME replaces.  */
#define REPLACED(name)                                                        \
  ((__typeof__ (counted_##name) *) mp_next_address (&next_##name))

/* Define NAME with TYPE and PARAMETERS.  It passes ARGUMENTS on, and does
   COUNTING before that, or after it with the "result".  */
#define COUNT_BEFORE(type, name, parameters, arguments, counting)             \
  REPLACE (type, name, parameters)                                            \
  {                                                                           \
    counting;                                                                 \
    return REPLACED (name) arguments;                                         \
  }
#define COUNT_AFTER(type, name, parameters, arguments, counting)              \
  REPLACE (type, name, parameters)                                            \
  {                                                                           \
    type result = REPLACED (name) arguments;                                  \
    counting;                                                                 \
    return result;                                                            \
  }

/* Like COUNT_BEFORE, where TYPE is void.  */
#define COUNT_VOID(type, name, parameters, arguments, counting)               \
  REPLACE (type, name, parameters)                                            \
  {                                                                           \
    counting;                                                                 \
    REPLACED (name) arguments;                                                \
  }

/* Define NAME with COUNT, and also the form that _FORTIFY_SOURCE calls.  */
#define UNWRAP(...) __VA_ARGS__
#define FORTIFIED(count, type, name, parameters, arguments, counting)         \
  count (type, name, parameters, arguments, counting)                         \
      count (type, __##name##_chk, (UNWRAP parameters, size_t capacity),      \
             (UNWRAP arguments, capacity), counting)

#endif

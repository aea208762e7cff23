/* SPDX-License-Identifier: MIT */
/* macros.h -- attributes and small macros for the run-time libraries.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_MACROS_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_MACROS_H

/* The libraries are compiled with hidden visibility.  This exports a name.  */
#define MP_EXPORT __attribute__ ((visibility ("default")))

/* The other TLS models can call malloc on a thread's first access.  */
#define MP_THREAD_LOCAL                                                       \
  _Thread_local __attribute__ ((tls_model ("initial-exec")))

#define MP_LIKELY(condition) __builtin_expect (!!(condition), 1)
#define MP_UNLIKELY(condition) __builtin_expect (!!(condition), 0)
#define MP_COUNT_OF(array) (sizeof (array) / sizeof *(array))

#endif

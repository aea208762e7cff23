/* SPDX-License-Identifier: MIT */
/* start.h -- what start-up asks of the interceptors.  */

#ifndef MEMPROF_RUNTIME_PROFILER_INTERCEPT_START_H
#define MEMPROF_RUNTIME_PROFILER_INTERCEPT_START_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Dump on the signals that end a program, and on dump_signal.  */
extern void mp_intercept_signals (void);

/* Return whether some exported operator new is not the C++ library's.  */
extern bool mp_new_is_replaced (void);

#pragma GCC visibility pop

#endif

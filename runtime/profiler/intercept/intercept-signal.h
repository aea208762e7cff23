/* SPDX-License-Identifier: MIT */
/* intercept-signal.h -- write the profile on a signal.  */
#ifndef MEMPROF_RUNTIME_PROFILER_INTERCEPT_INTERCEPT_SIGNAL_H
#define MEMPROF_RUNTIME_PROFILER_INTERCEPT_INTERCEPT_SIGNAL_H

#pragma GCC visibility push(hidden)

/* Dump on the signals that end a program, and on dump_signal.  */
extern void mp_intercept_signals (void);

#pragma GCC visibility pop

#endif

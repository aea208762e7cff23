/* SPDX-License-Identifier: MIT */
/* tls.h -- the thread-local variables that instrumented code updates.  */
#ifndef MEMPROF_RUNTIME_PROFILER_STATE_TLS_H
#define MEMPROF_RUNTIME_PROFILER_STATE_TLS_H

#include "profile/format/abi.h"
#include "runtime/common/support/macros.h"

/* The sampling counter and the context hash, indexed by enum mp_tls_slot.  */
extern MP_EXPORT MP_THREAD_LOCAL uint64_t __memprof_thread_v1[MP_TLS_SLOTS];

/* The context hash plus the number of consecutive tail calls that led to
   it.  */
extern MP_EXPORT MP_THREAD_LOCAL uint64_t __memprof_tail_calls_v1;

#endif

/* SPDX-License-Identifier: MIT */
/* tls.c -- the thread-local variables that instrumented code updates.  */
#include "runtime/profiler/state/tls.h"
#include "profile/format/abi.h"
#include "runtime/common/support/macros.h"

MP_THREAD_LOCAL uint64_t __memprof_thread_v1[MP_TLS_SLOTS];
MP_THREAD_LOCAL uint64_t __memprof_tail_calls_v1;

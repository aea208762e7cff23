/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tls.h -- the run-time libraries' thread-local variables.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_TLS_H
#define MEMPROF_GIMPLE_INSTRUMENT_TLS_H

#include "gimple/support/gcc-common.h"

#include "profile/format/abi.h"

/* Return the thread-local variable NAME, of TYPE.  */
extern tree thread_variable (const char *name, tree type);

/* Return SLOT of the profiler's thread-local state.  */
extern tree tls_slot (mp_tls_slot slot);

/* Return the variable that has the context hash plus the number of tail calls
   in a row that led to it.  */
extern tree tail_calls_slot ();

#endif

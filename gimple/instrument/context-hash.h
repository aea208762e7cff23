/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-hash.h -- make a function keep the hash of its thread's calling
 * context.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_CONTEXT_HASH_H
#define MEMPROF_GIMPLE_INSTRUMENT_CONTEXT_HASH_H

#include "gimple/support/gcc-common.h"

/* Make FN keep the context hash around its calls.  */
extern void track_calls (function *fn);

#endif

/* SPDX-License-Identifier: MIT */
/* replaced-new.h -- detect a replaced operator new.  */
#ifndef MEMPROF_RUNTIME_PROFILER_INTERCEPT_REPLACED_NEW_H
#define MEMPROF_RUNTIME_PROFILER_INTERCEPT_REPLACED_NEW_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Return whether some exported operator new is not the C++ library's.  */
extern bool mp_new_is_replaced (void);

#pragma GCC visibility pop

#endif

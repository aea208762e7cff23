/* SPDX-License-Identifier: MIT */
/* public-api.h -- include <memprof.h> so that its functions are exported.  */
#ifndef MEMPROF_RUNTIME_COMMON_PUBLIC_API_H
#define MEMPROF_RUNTIME_COMMON_PUBLIC_API_H

#pragma GCC visibility push(default)
#include "runtime/memprof.h"
#pragma GCC visibility pop

#endif

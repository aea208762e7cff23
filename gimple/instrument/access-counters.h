/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.h -- make a function count its accesses to the heap.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_ACCESS_COUNTERS_H
#define MEMPROF_GIMPLE_INSTRUMENT_ACCESS_COUNTERS_H

#include "gimple/support/gcc-common.h"

/* Make FN count its accesses to the heap.  */
extern void count_accesses (function *fn);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* target.h -- what the file for each target defines.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_TARGET_TARGET_H
#define MEMPROF_GIMPLE_INSTRUMENT_TARGET_TARGET_H

#include "gimple/support/gcc-common.h"

/* Return statements that take WEIGHT off COUNTER and, if that leaves it
   negative, have the profiler sample the byte REFERENCE.  */
extern gimple_seq build_counter (tree counter, tree weight, tree reference);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* loop-counters.h -- find what lets a whole loop be counted at once.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_LOOP_COUNTERS_H
#define MEMPROF_GIMPLE_INSTRUMENT_LOOP_COUNTERS_H

#include "gimple/support/gcc-common.h"

/* These need the loop optimizer and scalar evolutions, and add
   to STATEMENTS what computes their result before the loop.  */

/* Return how often BLOCK runs, if it is a whole loop, or else NULL.  */
extern tree count_iterations (basic_block block, gimple_seq *statements);

/* Return the byte that REFERENCE names in the first iteration of that loop, or
   NULL unless the later ones stay in the same object.  */
extern tree first_reference (basic_block block, tree reference,
                             gimple_seq *statements);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* instrument.h -- the steps that instrument a function.  */

#ifndef MEMPROF_GIMPLE_INSTRUMENT_INSTRUMENT_H
#define MEMPROF_GIMPLE_INSTRUMENT_INSTRUMENT_H

#include "gimple/support/gcc-common.h"

/* Make FN keep the context hash around its calls.  */
extern void track_calls (function *fn);

/* Make FN count its accesses to the heap.  */
extern void count_accesses (function *fn);

/* These need the loop optimizer and scalar evolutions, and add
   to STATEMENTS what computes their result before the loop.  */

/* Return how often BLOCK runs, if it is a whole loop, or else NULL.  */
extern tree count_iterations (basic_block block, gimple_seq *statements);

/* Return the byte that REFERENCE names in the first iteration of that loop, or
   NULL unless the later ones stay in the same object.  */
extern tree first_reference (basic_block block, tree reference,
                             gimple_seq *statements);

/* Make FN count each time that it names a variable of
   partition-static-data.  */
extern void count_mentions (function *fn);

#endif

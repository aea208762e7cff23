/* SPDX-License-Identifier: GPL-3.0-or-later */
/* execution-counts.h -- divide the execution counts of -fprofile-use among
   clones.  */
#ifndef MEMPROF_PLUGIN_CLONE_EXECUTION_COUNTS_H
#define MEMPROF_PLUGIN_CLONE_EXECUTION_COUNTS_H

#include "plugin/clone/clones.h"

__BEGIN_DECLS

/* Return how often each clone in CLONING of PROGRAM is entered, in an array
   that the caller frees.  A clone of a function that ran gets at least 1,
   since the figures are estimates and 0 would have it optimized for size.  */
extern uint64_t *mp_estimate_counts (const struct mp_program *program,
                                     const struct mp_clones *cloning);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* nonlocal-exits.h -- restore a function's marks where control comes back from
 * elsewhere.  */
#ifndef MEMPROF_GIMPLE_MATCH_NONLOCAL_EXITS_H
#define MEMPROF_GIMPLE_MATCH_NONLOCAL_EXITS_H

#include "gimple/support/gcc-common.h"

/* Set *CALLS to those in FN after which the thread's marks may not be FN's. */
extern void find_nonlocal_returns (function *fn, vec<gcall *> *calls);

/* Have the current function restore its marks after each of those CALLS.  Add
   the calls that save the marks to SAVES.  */
extern void restore_marks_after (const vec<gcall *> &calls,
                                 vec<gcall *> *saves);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* library-calls.h -- put hint regions around calls into uninstrumented code.
 */
#ifndef MEMPROF_GIMPLE_MATCH_LIBRARY_CALLS_H
#define MEMPROF_GIMPLE_MATCH_LIBRARY_CALLS_H

#include "gimple/support/gcc-common.h"

/* Put a hint region around CALL, and return the call that enters it.  Set
   *JUMP to the copy of CALL that stays a tail call, or to NULL.  */
extern gcall *wrap_in_region (gcall *call, gcall **jump);

/* Remove from FN the regions that were given no hint.  */
extern void remove_unhinted_regions (function *fn);

#endif

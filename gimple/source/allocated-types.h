/* SPDX-License-Identifier: GPL-3.0-or-later */
/* allocated-types.h -- find the types that calls allocate.  */

#ifndef MEMPROF_GIMPLE_SOURCE_ALLOCATED_TYPES_H
#define MEMPROF_GIMPLE_SOURCE_ALLOCATED_TYPES_H

#include "gimple/support/gcc-common.h"

/* Return the end of the line for CALL in its function's signature, from the
   third number on, or NULL if it needs none.  See profile/format/layout.h.  */
extern const char *describe_result (gcall *call);

#endif

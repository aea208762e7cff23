/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-locations.h -- describe the calls of a function as the source has
   them.  */
#ifndef MEMPROF_GIMPLE_SOURCE_CALLSITE_LOCATIONS_H
#define MEMPROF_GIMPLE_SOURCE_CALLSITE_LOCATIONS_H

#include "gimple/support/gcc-common.h"

#include "plugin/source/function.h"

/* Add the calls of NODE to its description SOURCE, and move those that share a
   location apart.  */
extern void describe_body (cgraph_node *node, mp_source_function *source);

#endif

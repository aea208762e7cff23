/* SPDX-License-Identifier: GPL-3.0-or-later */
/* deps.h -- list what an object depends on.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_DEPS_H
#define MEMPROF_GIMPLE_SUPPORT_DEPS_H

#include "gimple/support/gcc-common.h"

/* Make the unit depend on the profile and the plugin, as a callback.  */
extern void add_dependencies (void *, void *);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* wrappers.h -- put our flags into each call of GCC that a command makes.  */

#ifndef MEMPROF_TOOLS_BUILD_WRAPPERS_H
#define MEMPROF_TOOLS_BUILD_WRAPPERS_H

#include "profile/support/option.h"

/* Set the environment for COMMAND, and change those of its words that name a
   compiler by its path, so that GCC gets the flags that VALUES ask for. Return
   whether that worked, or say why not.  */
extern bool install_wrappers (const struct mp_value *values, char **command);

#endif

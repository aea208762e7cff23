/* SPDX-License-Identifier: GPL-3.0-or-later */
/* options.h -- read the plugin's arguments.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_OPTIONS_H
#define MEMPROF_GIMPLE_SUPPORT_OPTIONS_H

#include "gimple/support/gcc-common.h"

#include "plugin/support/options.h"

extern mp_options options;

/* Return whether this compiler instruments a unit.  */
extern bool generating ();

/* Set the options from the arguments in INFO.  Return whether they are
   valid.  */
extern bool read_arguments (const plugin_name_args *info);

/* Warn of hint values that the bundled allocator takes for their opposite.  */
extern void check_hint_values ();

#endif

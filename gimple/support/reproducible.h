/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reproducible.h -- keep the build directory out of what is compiled.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_REPRODUCIBLE_H
#define MEMPROF_GIMPLE_SUPPORT_REPRODUCIBLE_H

#include "gimple/support/gcc-common.h"

/* Keep GCC from recording the plugin's arguments that are paths.  */
extern void hide_path_arguments ();

/* Return PATH as -ffile-prefix-map has it recorded.  */
extern const char *recorded_path (const char *path);

/* Return the recorded path of the main file, which the caller frees.  */
extern char *unit_path ();

#endif

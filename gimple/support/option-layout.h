/* SPDX-License-Identifier: GPL-3.0-or-later */
/* option-layout.h -- check that the compiler's options lie where its headers
 * said.  */
#ifndef MEMPROF_GIMPLE_SUPPORT_OPTION_LAYOUT_H
#define MEMPROF_GIMPLE_SUPPORT_OPTION_LAYOUT_H

#include "gimple/support/gcc-common.h"

/* Return NULL if GCC's options can be used, or else a message that the
   caller frees.  */
extern char *option_layout_mismatch ();

#endif

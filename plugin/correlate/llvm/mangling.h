/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mangling.h -- what clang may call a function that GCC has named.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_MANGLING_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_MANGLING_H

#include "profile/support/vec.h"

typedef MP_VEC (char *) mp_names;

/* Return whether NAME mentions the type of a lambda.  */
extern bool mp_has_lambda (const char *name);

/* Return whether clang may have another name for the function NAME.  */
extern bool mp_name_may_differ (const char *name);

/* Add to NAMES clang's likely ones for the function NAME.  The caller frees
   each.  */
extern void mp_clang_names (const char *name, mp_names *names);

#endif

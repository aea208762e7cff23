/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-rewrite.h -- make allocations pass their hints.  */
#ifndef MEMPROF_GIMPLE_REWRITE_PASS_REWRITE_H
#define MEMPROF_GIMPLE_REWRITE_PASS_REWRITE_H

#include "gimple/support/gcc-common.h"

extern opt_pass *make_early_rewrite_pass ();
extern opt_pass *make_rewrite_pass ();

#endif

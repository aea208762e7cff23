/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tail-recursion.h -- keep the frames of tail recursion where that is safe. */
#ifndef MEMPROF_GIMPLE_CORRELATE_TAIL_RECURSION_H
#define MEMPROF_GIMPLE_CORRELATE_TAIL_RECURSION_H

#include "gimple/support/gcc-common.h"

/* Return whether the tailr pass, which is about to run, must skip FN.  */
extern bool keeps_tail_recursion (function *fn);
extern opt_pass *make_after_tailr_pass ();
extern opt_pass *make_before_tailc_pass ();

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-prepare.h -- make a unit's calls tell their contexts apart.  */
#ifndef MEMPROF_GIMPLE_CORRELATE_PASS_PREPARE_H
#define MEMPROF_GIMPLE_CORRELATE_PASS_PREPARE_H

#include "gimple/support/gcc-common.h"

extern opt_pass *make_prepare_pass ();

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-match.h -- tie a unit's calls to the profile.  */
#ifndef MEMPROF_GIMPLE_MATCH_PASS_MATCH_H
#define MEMPROF_GIMPLE_MATCH_PASS_MATCH_H

#include "gimple/support/gcc-common.h"

extern opt_pass *make_match_pass ();

#endif

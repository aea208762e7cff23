/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-instrument.h -- instrument a function for profiling.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_PASS_INSTRUMENT_H
#define MEMPROF_GIMPLE_INSTRUMENT_PASS_INSTRUMENT_H

#include "gimple/support/gcc-common.h"

extern opt_pass *make_instrument_pass ();

#endif

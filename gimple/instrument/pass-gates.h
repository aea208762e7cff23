/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-gates.h -- disable the optimizations that would hide a call from the
 * profile.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_PASS_GATES_H
#define MEMPROF_GIMPLE_INSTRUMENT_PASS_GATES_H

#include "gimple/support/gcc-common.h"

/* Change the flags or the edges that the pass which is about to run goes by,
   so that each call that may allocate keeps its frame.  */
extern void protect_frames ();

#endif

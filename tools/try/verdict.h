/* SPDX-License-Identifier: GPL-3.0-or-later */
/* verdict.h -- say what a comparison has found.  */

#ifndef MEMPROF_TOOLS_TRY_VERDICT_H
#define MEMPROF_TOOLS_TRY_VERDICT_H

#include "tools/try/compare.h"

/* Print the table and the verdict of COMPARISON.  Its first arm is the plain
   build, its last the hinted one, and the others are drop-in allocators.  */
extern void print_verdict (const struct comparison *comparison);

#endif

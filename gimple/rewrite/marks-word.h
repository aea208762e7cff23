/* SPDX-License-Identifier: GPL-3.0-or-later */
/* marks-word.h -- access the thread's marks in line.  */
#ifndef MEMPROF_GIMPLE_REWRITE_MARKS_WORD_H
#define MEMPROF_GIMPLE_REWRITE_MARKS_WORD_H

#include "gimple/support/gcc-common.h"

/* Return a statement that loads the thread's marks into the SSA name MARKS. */
extern gimple *build_marks_load (tree marks);

/* If CALL sets or clears marks, and the target can do that in line, replace
 * it.  */
extern void expand_marks_call (gcall *call);

#endif

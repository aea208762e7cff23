/* SPDX-License-Identifier: GPL-3.0-or-later */
/* folded.h -- print a profile as folded stacks, for flame graphs.  */
#ifndef MEMPROF_TOOLS_FORMAT_FOLDED_H
#define MEMPROF_TOOLS_FORMAT_FOLDED_H

#include "tools/support/profile-view.h"

/* Print the rows of VIEW on standard output.  */
extern void print_folded (struct profile_view *view);

#endif

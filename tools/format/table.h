/* SPDX-License-Identifier: GPL-3.0-or-later */
/* table.h -- print a profile as a summary and a ranked table.  */
#ifndef MEMPROF_TOOLS_FORMAT_TABLE_H
#define MEMPROF_TOOLS_FORMAT_TABLE_H

#include "tools/support/profile-view.h"

/* Print the forecast and the summary of VIEW, and at most TOP of its rows,
   which are ranked.  If GROUPED, list them under their groups.  */
extern void print_table (struct profile_view *view, uint64_t top,
                         bool grouped);

#endif

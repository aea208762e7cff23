/* SPDX-License-Identifier: GPL-3.0-or-later */
/* table.h -- print a profile as a summary and a ranked table.  */
#ifndef MEMPROF_TOOLS_FORMAT_TABLE_H
#define MEMPROF_TOOLS_FORMAT_TABLE_H

#include "tools/support/profile-view.h"

/* Print the summary and the rows of VIEW on standard output, and note that
   HIDDEN more rows were left out.  */
extern void print_table (struct profile_view *view, size_t hidden);

#endif

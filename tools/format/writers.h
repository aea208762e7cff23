/* SPDX-License-Identifier: GPL-3.0-or-later */
/* writers.h -- the forms in which "memprof show" writes a profile.  */

#ifndef MEMPROF_TOOLS_FORMAT_WRITERS_H
#define MEMPROF_TOOLS_FORMAT_WRITERS_H

#include "tools/support/profile-view.h"

/* Print the forecast and the summary of VIEW, and at most TOP of its rows,
   which are ranked.  If GROUPED, list them under their groups.  If
   ALL_COLUMNS, even a narrow terminal gets those of the timeline.  */
extern void print_table (struct profile_view *view, uint64_t top, bool grouped,
                         bool all_columns);

/* Print the rows of VIEW on standard output.  */
extern void print_yaml (struct profile_view *view);

/* Likewise.  MEASURE is pprof's name for the keys of the rows, or NULL if the
   allocated bytes are to stand for them.  */
extern void print_folded (struct profile_view *view, const char *measure);
extern void print_pprof (struct profile_view *view, const char *measure);

#endif

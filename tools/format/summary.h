/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.h -- summarize a profile in prose.  */
#ifndef MEMPROF_TOOLS_FORMAT_SUMMARY_H
#define MEMPROF_TOOLS_FORMAT_SUMMARY_H

#include "tools/support/profile-view.h"

/* Return a description of the rule of VIEW, which the caller frees.  */
extern char *describe_rule (const struct profile_view *view);

/* Return why nothing in VIEW is cold and what would change that.  The caller
   frees the text.  */
extern char *explain_no_cold (const struct profile_view *view);

/* Print the sums of VIEW, its rule, and what to do next.  */
extern void print_summary (const struct profile_view *view);

#endif

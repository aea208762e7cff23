/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.h -- what matters most in a profile, in words.  */
#ifndef MEMPROF_TOOLS_FORMAT_SUMMARY_H
#define MEMPROF_TOOLS_FORMAT_SUMMARY_H

#include "tools/support/profile-view.h"

/* Each of these returns a text that the caller frees.  The rule of VIEW.  */
extern char *describe_rule (const struct view *view);

/* Why nothing in VIEW is cold, and what would change that.  */
extern char *explain_no_cold (const struct view *view);

/* Print the sums of VIEW, its rule, and what to do next.  */
extern void print_summary (const struct view *view);

#endif

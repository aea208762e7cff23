/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.h -- summarize a profile in prose.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_SUMMARY_H
#define MEMPROF_TOOLS_EXPLAIN_SUMMARY_H

#include "tools/support/paragraphs.h"
#include "tools/support/profile-view.h"

/* Append to LIST the runs of VIEW.  */
extern void add_runs (paragraphs *list, const struct profile_view *view);

/* Append to LIST all that VIEW's runs allocated, and the cold part of it.  */
extern void add_sums (paragraphs *list, const struct profile_view *view);

/* Append to LIST the rule of VIEW.  If nothing is cold, say why.  */
extern void add_rule (paragraphs *list, const struct profile_view *view);

#endif

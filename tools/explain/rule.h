/* SPDX-License-Identifier: GPL-3.0-or-later */
/* rule.h -- describe the rule of a profile, and say why nothing is cold.
   The caller frees each text.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_RULE_H
#define MEMPROF_TOOLS_EXPLAIN_RULE_H

#include "tools/support/profile-view.h"

/* Return a description of the rule of VIEW.  */
extern char *describe_rule (const struct profile_view *view);

/* Return why nothing in VIEW is cold, and what would change that.  */
extern char *explain_no_cold (const struct profile_view *view);

#endif

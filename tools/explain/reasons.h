/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reasons.h -- say why a context gets its heap, and what would change that.
   The caller frees each text.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_REASONS_H
#define MEMPROF_TOOLS_EXPLAIN_REASONS_H

#include "tools/support/profile-view.h"

/* Return a description of the rule of VIEW.  */
extern char *describe_rule (const struct profile_view *view);

/* Return why ROW of VIEW has its heap, and the option that would make it cold
   if there is one.  */
extern char *explain_heap (const struct profile_view *view,
                           const struct row *row);

/* Return why nothing in VIEW is cold, and what would change that.  */
extern char *explain_no_cold (const struct profile_view *view);

#endif

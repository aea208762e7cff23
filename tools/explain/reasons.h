/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reasons.h -- say why a context gets its heap, and what would change that. */
#ifndef MEMPROF_TOOLS_EXPLAIN_REASONS_H
#define MEMPROF_TOOLS_EXPLAIN_REASONS_H

#include "tools/support/profile-view.h"

/* Return the sentences that say what REASON means for a context.  */
extern const char *describe_reason (enum mp_heap_reason reason);

/* Return why ROW of VIEW has its heap, and the option that would change that
   if there is one.  The caller frees the text.  */
extern char *explain_heap (const struct profile_view *view,
                           const struct row *row);

#endif

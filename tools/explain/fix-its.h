/* SPDX-License-Identifier: GPL-3.0-or-later */
/* fix-its.h -- the values of options that make a context cold.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_FIX_ITS_H
#define MEMPROF_TOOLS_EXPLAIN_FIX_ITS_H

#include "tools/support/profile-view.h"

/* Return the option that makes a mean lifetime of SECONDS enough.  The caller
   frees it.  */
extern char *lifetime_option (double seconds);

/* Return the smallest cold-budget, in hundredths, that allows the ACCESSES
   in VIEW.  */
extern double budget_for (const struct profile_view *view, uint64_t accesses);

/* Return a sentence, after a space, that says where such an option must be
   given for a build with the rule of VIEW.  */
extern const char *where_options_go (const struct profile_view *view);

#endif

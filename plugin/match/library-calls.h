/* SPDX-License-Identifier: GPL-3.0-or-later */
/* library-calls.h -- judge whether a call into foreign code gets a scope.  */
#ifndef MEMPROF_PLUGIN_MATCH_LIBRARY_CALLS_H
#define MEMPROF_PLUGIN_MATCH_LIBRARY_CALLS_H

#include "plugin/match/match-calls.h"

/* Return whether a scope around the call in MATCHER's hand might lend its hint
   to other contexts, or not reach its own, since the profile lost frames.  */
extern bool mp_scope_is_unsound (struct mp_matcher *matcher);

/* Return whether MATCHER's selection needs a scope, and set *KIND to
   which.  */
extern bool mp_needs_scope (struct mp_matcher *matcher,
                            enum mp_site_kind *kind);

#endif

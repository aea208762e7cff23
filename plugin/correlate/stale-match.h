/* SPDX-License-Identifier: GPL-3.0-or-later */
/* stale-match.h -- find the calls of a function again after edits.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_STALE_MATCH_H
#define MEMPROF_PLUGIN_CORRELATE_STALE_MATCH_H

#include "plugin/source/callsite-signature.h"
#include "profile/indexed/read.h"

__BEGIN_DECLS

/* Set *CALLS to those that PROFILE lists for FUNCTION, each with its match
   today.  Unless SALVAGE, a call matches only if it has not moved.  */
extern void mp_match_stale_calls (struct mp_profile *profile,
                                  const struct mp_source_function *function,
                                  bool salvage, mp_signature_calls *calls);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* stale-match.h -- find the calls of a function again after edits.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_STALE_MATCH_H
#define MEMPROF_PLUGIN_CORRELATE_STALE_MATCH_H

#include "plugin/source/callsite-signature.h"

__BEGIN_DECLS

/* Set *CALLS to those of the profiled SIGNATURE, each with its match in
   FUNCTION.  Unless SALVAGE, a call matches only if it has not moved.  */
extern void mp_match_stale_calls (const char *signature,
                                  const struct mp_source_function *function,
                                  bool salvage, mp_signature_calls *calls);

__END_DECLS

#endif

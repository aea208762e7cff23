/* SPDX-License-Identifier: GPL-3.0-or-later */
/* library-calls.h -- decide whether a call into uninstrumented code gets a
   hint region.  */
#ifndef MEMPROF_PLUGIN_MATCH_LIBRARY_CALLS_H
#define MEMPROF_PLUGIN_MATCH_LIBRARY_CALLS_H

#include "plugin/match/context-query.h"
#include "plugin/summary/summary.h"

/* Return whether the call of QUERY in MAP's unit needs a hint region, and set
   *KIND to which.  COLD_FRAMES keeps what was found out, and starts as an
   empty map.  */
extern bool mp_needs_region (const struct mp_frame_map *map,
                             const struct mp_context_query *query,
                             struct mp_map *cold_frames,
                             enum mp_callsite_kind *kind);

#endif

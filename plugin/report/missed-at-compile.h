/* SPDX-License-Identifier: GPL-3.0-or-later */
/* missed-at-compile.h -- report the cold contexts that a unit cannot match. */
#ifndef MEMPROF_PLUGIN_REPORT_MISSED_AT_COMPILE_H
#define MEMPROF_PLUGIN_REPORT_MISSED_AT_COMPILE_H

#include "plugin/match/match-log.h"

__BEGIN_DECLS

/* Tell SINK of each cold context that MAP's unit loses, by MAP and by LOG.  */
extern void mp_report_missed (struct mp_frame_map *map,
                              const struct mp_match_log *log,
                              mp_remark_sink *sink);

/* Return a warning, which the caller frees, if cold contexts pass through
   frames for which MAP's unit has no call, and else NULL.  */
extern char *mp_stale_profile_warning (struct mp_frame_map *map);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lost-bytes.h -- warn if much of what a profile places gets no hint.  */
#ifndef MEMPROF_PLUGIN_REPORT_LOST_BYTES_H
#define MEMPROF_PLUGIN_REPORT_LOST_BYTES_H

#include "plugin/clone/mark-plan.h"
#include "plugin/match/match-log.h"

__BEGIN_DECLS

/* Return the bytes that MAP's profile places outside the default heap.  */
extern uint64_t mp_placed_bytes (const struct mp_frame_map *map);

/* Return NULL, or a warning that the caller frees, about what the matching of
   MAP's unit has given up according to LOG.  */
extern char *mp_match_loss_warning (const struct mp_frame_map *map,
                                    const struct mp_match_log *log);

/* Likewise about what the exact planner's PLAN does not deliver.  */
extern char *mp_plan_loss_warning (const struct mp_plan *plan);

/* Likewise for the PLAN of marks.  Tell SINK of each allocation concerned.  */
extern char *mp_mark_plan_loss_warning (const struct mp_mark_plan *plan,
                                        mp_remark_sink *sink);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reports.h -- the reports that LLVM's options ask for.  */

#ifndef MEMPROF_PLUGIN_REPORT_REPORTS_H
#define MEMPROF_PLUGIN_REPORT_REPORTS_H

#include "plugin/clone/mark-plan.h"
#include "plugin/match/match-log.h"
#include "plugin/correlate/frame-map.h"

__BEGIN_DECLS

/* Print on STREAM the lines of print-match-info for what LOG has of MAP.  */
extern void mp_print_matches (const struct mp_frame_map *map,
                              const struct mp_match_log *log, FILE *stream);

/* Print on STREAM the lines of report-hinted-sizes for PLAN.  */
extern void mp_report_sizes (const struct mp_plan *plan, FILE *stream);
extern void mp_report_group_sizes (const struct mp_mark_plan *plan,
                                   FILE *stream);

/* Show PLAN before and after cloning, as far as its options ask: as text on
   STREAM, and in files for dot.  Without a prefix, those are named after UNIT,
   which is NULL in a link.  Return NULL, or the name of a file that could not
   be written, which the caller frees; errno then says why.  */
extern char *mp_show_graphs (const struct mp_plan *plan, const char *unit,
                             FILE *stream);
extern char *mp_show_group_graphs (const struct mp_mark_plan *plan,
                                   const char *unit, FILE *stream);

/* Tell SINK of each cold context that MAP's unit loses, by MAP and by LOG.  */
extern void mp_report_missed (struct mp_frame_map *map,
                              const struct mp_match_log *log,
                              mp_remark_sink *sink);

/* Return a warning, which the caller frees, if cold contexts pass through
   frames for which MAP's unit has no call, and else NULL.  */
extern char *mp_stale_profile_warning (struct mp_frame_map *map);

/* Return why MAP's unit has not matched the context with FRAMES, and set
   *FRAME to where it was lost.  Return MP_REASON_OK if it is another unit's to
   match.  */
extern enum mp_reason mp_why_unmatched (struct mp_frame_map *map,
                                        const mp_indices *frames,
                                        uint32_t *frame);

__END_DECLS

#endif

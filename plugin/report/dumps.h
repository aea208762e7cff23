/* SPDX-License-Identifier: GPL-3.0-or-later */
/* dumps.h -- print the frame map and the summary, for the passes' dump
   files.  */
#ifndef MEMPROF_PLUGIN_REPORT_DUMPS_H
#define MEMPROF_PLUGIN_REPORT_DUMPS_H

#include "plugin/correlate/frame-map.h"
#include "plugin/summary/summary.h"

__BEGIN_DECLS

/* Print on STREAM the frame that MAP gives to each call.  */
extern void mp_dump_frame_map (const struct mp_frame_map *map, FILE *stream);

/* Print SUMMARY on STREAM.  */
extern void mp_dump_summary (const struct mp_summary *summary, FILE *stream);

__END_DECLS

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-info.h -- LLVM's print-match-info.  */
#ifndef MEMPROF_PLUGIN_REPORT_LLVM_MATCH_INFO_H
#define MEMPROF_PLUGIN_REPORT_LLVM_MATCH_INFO_H

#include "plugin/match/match-log.h"

__BEGIN_DECLS

/* Print on STREAM the contexts and the calls of MAP that LOG has.  */
extern void mp_print_matches (const struct mp_frame_map *map,
                              const struct mp_match_log *log, FILE *stream);

__END_DECLS

#endif

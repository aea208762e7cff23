/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-match-info.h -- LLVM's print-match-info.  */
#ifndef MEMPROF_PLUGIN_REPORT_LLVM_MATCH_INFO_H
#define MEMPROF_PLUGIN_REPORT_LLVM_MATCH_INFO_H

#include "plugin/match/match-calls.h"

/* Note that the call in MATCHER's hand allocates for its selection.  */
extern void mp_note_allocation (struct mp_matcher *matcher);

/* Note that contexts pass through the call in MATCHER's hand.  */
extern void mp_note_callsite (struct mp_matcher *matcher);

/* Print on STREAM what MATCHER noted.  */
extern void mp_print_matches (struct mp_matcher *matcher, FILE *stream);

#endif

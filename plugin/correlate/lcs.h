/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lcs.h -- pair off two sequences, keeping their order.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LCS_H
#define MEMPROF_PLUGIN_CORRELATE_LCS_H

#include "profile/support/vec.h"

/* The partner of an element that the best alignments disagree on.  */
#define MP_UNDECIDED (MP_NONE - 1)

/* The most pairs that an alignment may have to weigh.  */
#define MP_MOST_PAIRS (1 << 22)

/* Return what pairing BEFORE with AFTER is worth, under 256, or 0 if they do
   not go together.  */
typedef unsigned mp_worth_fn (const void *data, uint32_t before,
                              uint32_t after);

/* Align BEFORE elements with AFTER ones so that the pairs have the most WORTH,
   which gets DATA.  Set PARTNERS for each of the former: to the one that all
   best alignments give it, to MP_NONE if none gives it any, and else to
   MP_UNDECIDED.  That is also the answer for all if they are too many.  */
extern void mp_align (uint32_t before, uint32_t after, mp_worth_fn *worth,
                      const void *data, uint32_t *partners);

#endif

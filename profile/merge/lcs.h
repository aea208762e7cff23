/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lcs.h -- pair off two sequences, keeping their order.  */
#ifndef MEMPROF_PROFILE_MERGE_LCS_H
#define MEMPROF_PROFILE_MERGE_LCS_H

#include "profile/support/vec.h"

/* The match of an element that the best alignments disagree on.  */
#define MP_AMBIGUOUS_MATCH (MP_NONE - 1)

/* The most pairs that an alignment may have to weigh.  */
#define MP_MAX_LCS_PAIRS (1 << 22)

/* Return what pairing BEFORE with AFTER is score, under 256, or 0 if they do
   not go together.  */
typedef unsigned mp_score_fn (const void *data, uint32_t before,
                              uint32_t after);

/* Align BEFORE elements with AFTER ones so that the pairs have the most SCORE,
   which gets DATA.  Set MATCHES for each of the former: to the one that all
   best alignments give it, to MP_NONE if none gives it any, and else to
   MP_AMBIGUOUS_MATCH.  That is also the answer for all if they are too
   many.  */
extern void mp_longest_common_subsequence (uint32_t before, uint32_t after,
                                           mp_score_fn *score,
                                           const void *data,
                                           uint32_t *matches);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* waiting.h -- the source lines that wait for memory, and what is done for
   each.  */

#ifndef MEMPROF_TOOLS_EXPLAIN_WAITING_H
#define MEMPROF_TOOLS_EXPLAIN_WAITING_H

#include "tools/support/profile-view.h"

struct waiting_line
{
  /* The frame of one of its loads.  */
  uint32_t frame;
  /* Its share of the misses of all loads.  */
  double percent;
  /* Whether a prefetch covers much of that.  */
  bool prefetched;
  /* Sentences that say so, or why there is none.  */
  char *outcome;
};

typedef MP_VEC (struct waiting_line) waiting_lines;

/* Return the lines of VIEW that have a notable share of the misses, the
   largest first.  */
extern waiting_lines find_waiting_lines (struct profile_view *view);
extern void release_waiting_lines (waiting_lines *lines);

/* Return the percentage of the misses in VIEW that its prefetches cover.  */
extern double covered_percent (const struct profile_view *view);

#endif

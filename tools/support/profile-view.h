/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile-view.h -- a profile as the subcommands present it: classified,
   ranked, and with names that people can read.  */
#ifndef MEMPROF_TOOLS_SUPPORT_PROFILE_VIEW_H
#define MEMPROF_TOOLS_SUPPORT_PROFILE_VIEW_H

#include "profile/classify/classify.h"

struct row
{
  uint32_t context;
  enum mp_type type;
  /* What the rows are ranked by.  */
  double key;
};

typedef MP_VEC (struct row) rows;

struct sums
{
  uint64_t contexts, charged;
  uint64_t counters[MP_COUNTERS];
};

struct view
{
  const char *path;
  struct mp_profile *profile;
  const struct mp_totals *totals;
  const struct mp_value *rule;
  /* Whether stacks and names are whole.  */
  bool all_frames;
  /* The contexts to present, at first all of them by bytes.  */
  rows rows;
  /* The sums over the whole profile, and over its cold contexts.  */
  struct sums all, cold;
  /* Each function's readable name, once it was asked for.  */
  char **names;
  mp_indices frames;
};

/* Open VIEW on the profile at PATH, under RULE.  Return the exit status, after
   saying what is wrong.  VIEW must be closed either way.  */
extern int open_view (struct view *view, const char *path,
                      const struct mp_value *rule);
extern void close_view (struct view *view);

/* Sort LIST by its keys, the greatest first.  */
extern void rank_rows (rows *list);

/* Return the readable name of FUNCTION in VIEW, which keeps it.  */
extern const char *function_name (struct view *view, uint32_t function);

/* Return whether FRAME of VIEW is in the C++ standard library.  */
extern bool is_standard (const struct view *view, uint32_t frame);

/* Set VIEW's frames to those of STACK, innermost first.  Unless it wants them
   all, only the one that the program called stays of each run of the standard
   library's.  */
extern void fold_stack (struct view *view, uint32_t stack);

/* Return the mean lifetime of CONTEXT in seconds, and its mean accesses per
   byte and second.  */
extern double mean_lifetime (const struct mp_context *context);
extern double mean_density (const struct mp_context *context);

/* Return PART as a percentage of WHOLE.  */
static inline double
percent (uint64_t part, uint64_t whole)
{
  return whole ? 100 * (double) part / (double) whole : 0;
}

#endif

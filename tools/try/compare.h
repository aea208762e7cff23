/* SPDX-License-Identifier: GPL-3.0-or-later */
/* compare.h -- time one command with several builds.  */

#ifndef MEMPROF_TOOLS_TRY_COMPARE_H
#define MEMPROF_TOOLS_TRY_COMPARE_H

#include "profile/support/vec.h"
#include "tools/try/process.h"

/* One of the builds that are compared.  The first is the plain one.  */
struct arm
{
  char *name;
  struct job job;
  /* The status of its first run, and a hash of the output.  */
  int status;
  uint64_t digest;
  /* The most RAM that all its processes had together.  */
  uint64_t peak_bytes;
  /* Its CPU time in each round.  */
  MP_VEC (double) seconds;
};

struct comparison
{
  MP_VEC (struct arm) arms;
  /* Whether the plain build gave the same output twice.  */
  bool repeats_output;
  /* Whether the runs of a round took turns on one CPU.  */
  bool in_turns;
};

/* A geometric mean with its 95% confidence interval.  */
struct estimate
{
  double value, low, high;
};

/* Run each arm of COMPARISON once for its output and its RAM.  */
extern void run_once (struct comparison *comparison);

/* Then time them for about so many SECONDS at most.  Return an arm that has
   failed, or NULL.  */
extern const struct arm *time_arms (struct comparison *comparison,
                                    double seconds);

/* Return the time of ARM, over that of BASELINE unless that is NULL.  */
extern struct estimate estimate_time (const struct arm *arm,
                                      const struct arm *baseline);

#endif

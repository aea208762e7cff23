/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-problem.h -- what the ways of matching frames to calls share.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_PROBLEM_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_PROBLEM_H

#include "plugin/correlate/llvm/location-score.h"

/* The match of a frame that belongs to another file's function of the same
   name.  */
#define MP_OTHER_FUNCTION (MP_NONE - 2)

/* How well the profiled callees of a frame suit a call.  */
enum mp_callee_score
{
  MP_UNRELATED,
  /* Only if frames were lost to tail calls, or the callee has another
     name.  */
  MP_DOUBTFUL,
  /* The call is indirect, or its callee may allocate unseen.  */
  MP_PLAUSIBLE,
  MP_SAME_CALLEE
};

struct mp_problem_frame
{
  /* Its index in the profile, where it is today, and the functions that it
     enters.  */
  uint32_t index;
  struct mp_line_column location;
  struct mp_span arcs;
  /* Whether a context allocates here.  */
  bool leaf;
  /* Whether it stands for several calls.  */
  bool merged;
};

/* The frames of one profiled function, and the calls that they may belong
   to.  */
struct mp_match_problem
{
  struct mp_frame_map *map;
  const struct mp_source_function *function;
  MP_VEC (struct mp_problem_frame) frames;
  /* The profile's function for each call's callee, or MP_NONE.  */
  mp_indices callees;
  /* The calls that are not duplicates of earlier ones, in clang's order.  */
  mp_indices calls;
};

/* Fill in PROBLEM for FUNCTION of MAP, and the frames of PROFILED.  */
extern void mp_match_problem_init (struct mp_match_problem *problem,
                                   struct mp_frame_map *map,
                                   const struct mp_source_function *function,
                                   uint32_t profiled);

/* Free the memory of PROBLEM.  */
extern void mp_match_problem_release (struct mp_match_problem *problem);

/* Return how well FRAME of PROBLEM suits the callee of its call INDEX.  */
extern enum mp_callee_score
mp_callee_score (const struct mp_match_problem *problem,
                 const struct mp_problem_frame *frame, uint32_t index);

/* Return whether LLVM's profile may mix the frames of FUNCTION with those of
   another file's.  What is local to a global function is safe from that.  */
extern bool mp_may_share_name (const struct mp_source_function *function);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-problem.h -- what the ways of fitting frames to calls share.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_PROBLEM_H
#define MEMPROF_PLUGIN_CORRELATE_LLVM_MATCH_PROBLEM_H

#include "plugin/correlate/llvm/callsite-match.h"

/* How well the profiled callees of a frame suit a call.  */
enum mp_kinship
{
  MP_UNRELATED,
  /* Only if frames were lost to tail calls, or the callee has another
     name.  */
  MP_DOUBTFUL,
  /* The call is indirect, or its callee may allocate unseen.  */
  MP_PLAUSIBLE,
  MP_SAME_CALLEE
};

struct mp_fitted_frame
{
  uint32_t index;
  struct mp_position position;
  struct mp_span arcs;
  /* Whether a context allocates here.  */
  bool leaf;
  /* Whether it stands for several calls.  */
  bool merged;
};

struct mp_fitter
{
  struct mp_matcher *matcher;
  const struct mp_source_function *function;
  MP_VEC (struct mp_fitted_frame) frames;
  /* The profile's function for each call's callee, or MP_NONE.  */
  mp_indices callees;
  /* The calls that are not twins of earlier ones, in clang's order.  */
  mp_indices calls;
};

/* In fitter.c.  */

/* Fill in FITTER for FUNCTION of MATCHER, and the frames of PROFILED.  */
extern void mp_fitter_init (struct mp_fitter *fitter,
                            struct mp_matcher *matcher,
                            const struct mp_source_function *function,
                            uint32_t profiled);

/* Free the memory of FITTER.  */
extern void mp_fitter_release (struct mp_fitter *fitter);

/* Return how well FRAME of FITTER suits the callee of its call INDEX.  */
extern enum mp_kinship mp_kinship (const struct mp_fitter *fitter,
                                   const struct mp_fitted_frame *frame,
                                   uint32_t index);

/* Return whether LLVM's profile may mix the frames of FUNCTION with those of
   another file's.  What is local to a global function is safe from that.  */
extern bool mp_may_have_namesakes (const struct mp_source_function *function);

/* In fit-in-place.c.  */

/* Give the frames of FITTER their PARTNERS, in a source that is unchanged.  */
extern void mp_fit_in_place (const struct mp_fitter *fitter,
                             uint32_t *partners);

/* In fit-drifted.c.  */

/* Replace the PARTNERS of FITTER's frames by those of an alignment, if that
   finds more frames their very callee.  */
extern void mp_fit_drifted (const struct mp_fitter *fitter,
                            uint32_t *partners);

/* In fit-merged.c.  */

/* Return whether FRAME of FITTER is a merged one that may stand for its call
   INDEX, which suits it with the kinship GRADE.  */
extern bool mp_may_stand_for (const struct mp_fitter *fitter,
                              const struct mp_fitted_frame *frame,
                              uint32_t index, enum mp_kinship grade);

/* Give the merged frame INDEX of FITTER to those of its calls in FUNCTION that
   are not yet among the PARTNERS, by making them twins.  */
extern void mp_share_frame (const struct mp_fitter *fitter,
                            struct mp_source_function *function,
                            uint32_t index, uint32_t *partners);

#endif

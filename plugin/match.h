/* match.h -- match the calls of a unit against a profile.  */
#ifndef MEMPROF_MATCH_H
#define MEMPROF_MATCH_H

#include "plugin/callee.h"
#include "plugin/remark.h"
#include "plugin/source.h"
#include "plugin/summary.h"

#ifdef __cplusplus
extern "C"
{
#endif

  /* A matched context, for print-match-info.  */
  struct mp_match
  {
    uint64_t id;
    uint32_t depth, context;
  };

  /* Set the first four members, and the others to zero.  */
  struct mp_matcher
  {
    struct mp_profile *profile;
    const struct mp_options *options;
    struct mp_summary *summary;
    mp_remark_sink *sink;
    /* Whether the profile lists a unit with this one's base name.  */
    bool name_known;
    /* The summary's place for each of the profile's frames.  */
    struct mp_map places;
    /* The profile's functions that the unit defines, the frames that they
       still have, and the contexts that were reported as missed.  */
    mp_indices defined;
    struct mp_map present_frames, reported;
    /* For a frame, whether a cold context allocates there.  */
    struct mp_map cold_leaves;
    /* The profile's frames for the call in hand.  */
    mp_indices frames;
    MP_VEC (struct mp_match) matches;
    MP_VEC (char *) callsite_lines;
  };

  struct mp_source_call
  {
    const struct mp_inline_stack *stack;
    /* The allocation function that it calls, or NULL.  */
    const struct mp_allocation_function *allocator;
    /* Whether it comes from a new-expression or std::allocator's builtin.  */
    bool from_new;
    /* Whether code can be put on both sides of it.  */
    bool wrappable;
  };

  /* Tell MATCHER that the unit's main file is PATH.  */
  extern void mp_match_begin (struct mp_matcher *matcher, const char *path);

  /* Return whether MATCHER's profile was made with the unit at PATH, whose
     MP_UNIT_SAMPLES SAMPLES come from mp_sample_function.  */
  extern bool mp_match_unit (struct mp_matcher *matcher, const char *path,
                             const uint64_t *samples);

  /* Return the index of FUNCTION in MATCHER's profile, or MP_NONE.  */
  extern uint32_t
  mp_match_function (struct mp_matcher *matcher,
                     const struct mp_source_function *function);

  /* Tell MATCHER of the COUNT CALLS that the profiled FUNCTION has before any
     optimization.  */
  extern void mp_match_body (struct mp_matcher *matcher,
                             const struct mp_source_function *function,
                             const struct mp_position *calls, size_t count);

  /* Return the site in MATCHER's summary for CALL, or MP_NONE if it lies on no
     context.  */
  extern uint32_t mp_match_call (struct mp_matcher *matcher,
                                 const struct mp_source_call *call);

  /* Likewise for a scope around CALL, or MP_NONE if it needs none.  */
  extern uint32_t mp_match_scope (struct mp_matcher *matcher,
                                  const struct mp_source_call *call);

  /* Report the cold contexts whose call MATCHER's unit no longer has, and
     print what the options ask for on STREAM.  */
  extern void mp_match_finish (struct mp_matcher *matcher, FILE *stream);

  /* Free what MATCHER holds, but not its profile or summary.  */
  extern void mp_matcher_release (struct mp_matcher *matcher);

#ifdef __cplusplus
}
#endif
#endif

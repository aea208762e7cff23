/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-calls.h -- match the calls of a unit against a profile.  */
#ifndef MEMPROF_PLUGIN_MATCH_MATCH_CALLS_H
#define MEMPROF_PLUGIN_MATCH_MATCH_CALLS_H

#include "plugin/source/known-allocators.h"
#include "plugin/support/remarks.h"
#include "plugin/source/function.h"
#include "plugin/summary/summary.h"
#include "plugin/correlate/llvm/tokens.h"

__BEGIN_DECLS

/* A matched context, for print-match-info.  */
struct mp_match
{
  uint64_t id;
  uint32_t depth, context;
};

/* The call in the source that has a frame of the profile.  */
struct mp_home
{
  const struct mp_source_function *function;
  uint32_t call;
};

/* A frame of the profile for which the unit should have a call.  */
struct mp_stray
{
  uint32_t frame;
  enum mp_reason reason;
};

/* A context, and its STACK from the frames of some call on.  */
struct mp_selected
{
  uint32_t context, stack;
};

typedef MP_VEC (struct mp_selected) mp_selection;

/* Set the first four members, and the others to zero.  */
struct mp_matcher
{
  struct mp_profile *profile;
  const struct mp_options *options;
  struct mp_summary *summary;
  mp_remark_sink *sink;
  /* The unit's main file, and what a profile would record for that.  */
  const char *path, *recorded_path;
  /* Whether the profile lists a unit with this one's base name, whether that
     is this unit, and whether it had other functions.  */
  bool name_known, unit_known, functions_changed;
  bool from_llvm;

  /* The unit's functions, and which of them is each of the profile's.  */
  MP_VEC (struct mp_source_function *) functions;
  struct mp_map claims;
  /* The profile's functions that are variants of one in the source.  */
  mp_indices doubled;
  struct mp_texts texts;
  MP_VEC (struct mp_home) homes;
  struct mp_map home_of_frame;
  /* For a frame, what mp_may_be_lost says.  */
  struct mp_map losable;
  MP_VEC (struct mp_stray) strays;
  /* The contexts that allocate in a library's inlined code, by stack.  */
  mp_selection adopted;

  /* The summary's place for each of the profile's frames.  */
  struct mp_map places;
  /* While there is a sink, the contexts that got a site, and those that were
   reported as missed.  */
  struct mp_map matched, reported;
  /* For a frame, whether a cold context allocates there.  */
  struct mp_map cold_leaves;
  /* The profile's frames for the call in hand, and the contexts that it
     allocates for.  */
  mp_indices frames;
  mp_selection selection;
  MP_VEC (struct mp_match) matches;
  MP_VEC (char *) callsite_lines;
};

struct mp_source_call
{
  const struct mp_inline_stack *stack;
  /* The function that it calls, if the source has that.  */
  const struct mp_source_function *target;
  /* The allocation function that it calls, or NULL.  */
  const struct mp_allocation_function *allocator;
  /* Whether it comes from a new-expression or std::allocator's builtin.  */
  bool from_new;
  /* Whether code can be put on both sides of it.  */
  bool wrappable;
};

/* Tell MATCHER that the unit's main file is PATH, or RECORDED_PATH under
   -ffile-prefix-map.  */
extern void mp_match_begin (struct mp_matcher *matcher, const char *path,
                            const char *recorded_path);

/* Tell MATCHER that the unit defines FUNCTION, which must outlive it, and
   look for that in the profile.  */
extern void mp_match_function (struct mp_matcher *matcher,
                               struct mp_source_function *function);

/* Return whether MATCHER needs to know the calls of FUNCTION.  */
static inline bool
mp_wants_body (const struct mp_matcher *matcher,
               const struct mp_source_function *function)
{
  return matcher->from_llvm || function->profiled != MP_NONE;
}

/* Align the calls of MATCHER's functions with the frames of its profile.  */
extern void mp_match_bodies (struct mp_matcher *matcher);

/* Return whether the calls of FUNCTION are to be matched.  That is NULL if
 the source does not have it, and then GCC may have MADE_UP the function.
 ALLOCATOR is the allocation function that it defines, or NULL.  */
extern bool mp_wants_calls (const struct mp_source_function *function,
                            const struct mp_allocation_function *allocator,
                            bool made_up);

/* Return whether the call with STACK lies on a context of MATCHER's profile.
 */
extern bool mp_is_profiled_call (struct mp_matcher *matcher,
                                 const struct mp_inline_stack *stack);

/* Return the site in MATCHER's summary for CALL, or MP_NONE if it lies on no
     context.  */
extern uint32_t mp_match_call (struct mp_matcher *matcher,
                               const struct mp_source_call *call);

/* Likewise for a scope around CALL, or MP_NONE if it needs none.  */
extern uint32_t mp_match_scope (struct mp_matcher *matcher,
                                const struct mp_source_call *call);

/* Report the cold contexts whose call MATCHER's unit no longer has, and
   print what the options ask for on STREAM.  Return NULL, or a warning that
   the caller frees.  */
extern char *mp_match_finish (struct mp_matcher *matcher, FILE *stream);

/* Free what MATCHER holds, but not its profile or summary.  */
extern void mp_matcher_release (struct mp_matcher *matcher);

__END_DECLS

#endif

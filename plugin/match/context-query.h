/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-query.h -- find the frames and the contexts of the call that is
   being matched.  */
#ifndef MEMPROF_PLUGIN_MATCH_CONTEXT_QUERY_H
#define MEMPROF_PLUGIN_MATCH_CONTEXT_QUERY_H

#include "plugin/correlate/frame-map.h"

__BEGIN_DECLS

/* How much of an inline stack the profile knows.  */
enum mp_match_extent
{
  MP_NO_FRAMES,
  /* Its inner frames, but an outer one is in a function that has changed.  */
  MP_INNER_FRAMES,
  /* Its inner frames, inlined into a caller that no context has with them.  */
  MP_NEW_CALLER,
  /* Its outer frames.  The profiling build saw nothing of an inner function,
     and charged what that allocates to the call into it.  */
  MP_OUTER_FRAMES,
  MP_ALL_FRAMES
};

/* What the profile has on one call.  All zeros is an empty query, and one can
   be used again for the next call.  */
struct mp_context_query
{
  /* The profile's frames for the call's inline stack, innermost first.  */
  mp_indices frames;
  enum mp_match_extent extent;
  /* The contexts that start with those frames, after mp_query_contexts.  */
  mp_contexts_at contexts;
};

/* Start QUERY for the call with STACK in MAP's unit.  Return whether the
   profile knows any of it.  */
extern bool mp_query_frames (struct mp_context_query *query,
                             struct mp_frame_map *map,
                             const struct mp_inline_stack *stack);

/* Return whether the frames of QUERY lie on a context of MAP's profile, as no
   frames at all do.  */
extern bool mp_query_is_on_context (const struct mp_context_query *query,
                                    const struct mp_frame_map *map);

/* Drop the frames of QUERY that are outside a function of MAP whose recursion
   has become a loop, since the contexts that recurse allocate at this call
   too.  */
extern void mp_query_stop_at_loop (struct mp_context_query *query,
                                   const struct mp_frame_map *map);

/* Find the contexts of QUERY in MAP's profile, and return whether there are
   any.  */
extern bool mp_query_contexts (struct mp_context_query *query,
                               const struct mp_frame_map *map);

/* Start QUERY again for a call with STACK in MAP's unit, whose whole stack has
   no contexts.  It must fare as if it had not been inlined into the callers
   that the profile lacks, so take as many inner frames as some context starts
   with.  Return whether there are any, and find their contexts.  */
extern bool mp_query_inlined_allocation (struct mp_context_query *query,
                                         const struct mp_frame_map *map,
                                         const struct mp_inline_stack *stack);

/* Likewise for inner frames that contexts pass through.
   MP_FRAME_UNINSTRUMENTED follows them, so that a cold suffix can end in the
   call but not go on to its callers.  */
extern bool mp_query_inlined_call (struct mp_context_query *query,
                                   const struct mp_frame_map *map,
                                   const struct mp_inline_stack *stack);

/* Free the memory of QUERY.  */
extern void mp_query_release (struct mp_context_query *query);

/* Return whether the call with STACK lies on a context of MAP's profile.  */
extern bool mp_is_profiled_call (struct mp_frame_map *map,
                                 const struct mp_inline_stack *stack);

__END_DECLS

#endif

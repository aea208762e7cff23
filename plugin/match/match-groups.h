/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-groups.h -- match the calls of a unit against a profile's groups rule.

   A group is an allocation together with the marked calls that are on the
   stack.  So a call is matched frame by frame, and its inline stack need not
   lie on any profiled context.  The innermost frame may have a decision tree,
   and any frame may be a mark.  */
#ifndef MEMPROF_PLUGIN_MATCH_MATCH_GROUPS_H
#define MEMPROF_PLUGIN_MATCH_MATCH_GROUPS_H

#include "plugin/match/match-calls.h"

__BEGIN_DECLS

/* The sites in the summary for one call.  Each may be MP_NONE.  */
struct mp_group_match
{
  /* That of the call itself.  */
  uint32_t call;
  /* That of the hint region or the marks to put around it.  */
  uint32_t wrapper;
};

/* Return whether MAP's profile is used with its groups rule.  */
extern bool mp_uses_groups (const struct mp_frame_map *map);

/* Return the mark that FRAME of MAP sets, as a set that may be empty.  */
extern uint64_t mp_marks_at (const struct mp_frame_map *map, uint32_t frame);

/* Set *CONTEXT to MAP's context INDEX.  Return whether it is to be placed
   outside the default heap.  */
extern bool mp_is_placed (const struct mp_frame_map *map, uint32_t index,
                          struct mp_context *context);

/* Return the sites in MATCHER's summary for CALL.  */
extern struct mp_group_match
mp_match_group_call (struct mp_matcher *matcher,
                     const struct mp_source_call *call);

/* Return whether a thread can have marks or a hint region under the groups
   rule of MAP's profile, which a nonlocal exit could leave behind.  */
extern bool mp_has_thread_state (const struct mp_frame_map *map);

__END_DECLS

#endif

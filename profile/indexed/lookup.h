/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lookup.h -- find records in an indexed profile, by binary search.  */
#ifndef MEMPROF_PROFILE_INDEXED_LOOKUP_H
#define MEMPROF_PROFILE_INDEXED_LOOKUP_H

#include "profile/indexed/read.h"

__BEGIN_DECLS

/* Return the identity of FUNCTION: its GUID and, if it is local, the base
   name of its file.  */
extern uint64_t mp_function_key (const struct mp_function *function);

/* Append to BUFFER the bytes that LLVM hashes for the frame at LINE_OFFSET
   and COLUMN of the function GUID.  */
extern void mp_write_llvm_frame (mp_buffer *buffer, uint64_t guid,
                                 int32_t line_offset, uint32_t column);

/* Return LLVM's stack id of FRAME in PROFILE.  */
extern uint64_t mp_frame_id (struct mp_profile *profile, uint32_t frame);

/* Return the units of PROFILE whose base name is that of PATH.  */
extern struct mp_span mp_find_units (struct mp_profile *profile,
                                     const char *path);

/* Return the functions of PROFILE that have GUID.  */
extern struct mp_span mp_find_functions (struct mp_profile *profile,
                                         uint64_t guid);

/* Return the frames of FUNCTION in PROFILE.  */
extern struct mp_span mp_find_frames (struct mp_profile *profile,
                                      uint32_t function);

/* Return the frame of PROFILE at LINE_OFFSET and COLUMN of FUNCTION, or
   MP_NONE.  */
extern uint32_t mp_find_frame (struct mp_profile *profile, uint32_t function,
                               int32_t line_offset, uint32_t column);

/* Return the arcs of PROFILE that leave FRAME.  */
extern struct mp_span mp_find_arcs (struct mp_profile *profile,
                                    uint32_t frame);

/* Return the stacks of PROFILE that start with the COUNT FRAMES, innermost
   first.  The result is empty unless that sequence occurs in some context.  */
extern struct mp_span mp_find_stacks (struct mp_profile *profile,
                                      const uint32_t *frames, size_t count);

/* Set *CALLERS to the frames of PROFILE that directly call FRAME on some
   context.  */
extern void mp_find_callers (struct mp_profile *profile, uint32_t frame,
                             mp_indices *callers);

/* Return the contexts of PROFILE that start with the COUNT FRAMES.  */
extern struct mp_span mp_find_contexts (struct mp_profile *profile,
                                        const uint32_t *frames, size_t count);

/* Return PROFILE's rule for the innermost frame FRAME, which may be MP_NONE.
   Its root is MP_NONE if there is none, or if the tree is damaged.  */
extern struct mp_frame_rule mp_find_rule (struct mp_profile *profile,
                                          uint32_t frame);

/* Return the leaf of PROFILE's decision trees that STACK reaches, or MP_NONE
   if its site has no tree.  Set *PRESENT to the frames of the marks that the
   tree found on the stack.  */
extern uint32_t mp_find_leaf (struct mp_profile *profile, uint32_t stack,
                              mp_indices *present);

/* Return the number of PROFILE's mark at FRAME, or MP_NONE.  */
extern uint32_t mp_find_mark (struct mp_profile *profile, uint32_t frame);

__END_DECLS

#endif

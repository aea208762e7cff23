/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frame-map.h -- the map between the calls of a unit and the frames of a
   profile.

   Correlation runs before any optimization, while each call is still in the
   function whose source has it.  It first finds each function of the unit in
   the profile, and then gives each of that function's frames to a call.  The
   map is complete after mp_correlate, and match/ only reads it.  It lives
   until the unit's calls have been matched, when the profile is closed.

   Calls are mapped to the profile's frames, never the other way round.  So
   every unit names a frame alike, whatever it knows of its source, and
   contexts keep their ids.  A call that gets no frame is on no cold suffix,
   which can lose a hint but not invent one.  */
#ifndef MEMPROF_PLUGIN_CORRELATE_FRAME_MAP_H
#define MEMPROF_PLUGIN_CORRELATE_FRAME_MAP_H

#include "plugin/source/inline-stack.h"
#include "plugin/summary/decision-tree.h"
#include "plugin/support/options.h"
#include "plugin/support/remarks.h"

__BEGIN_DECLS

/* What a call has in place of a frame if it is a tail call that LLVM's
   profiler may not have seen.  */
#define MP_ELIDED_FRAME (MP_NONE - 1)

/* The call in the source that has a frame of the profile.  */
struct mp_frame_callsite
{
  const struct mp_source_function *function;
  uint32_t call;
};

/* A frame of the profile for which the unit should have a call, and has
   none.  */
struct mp_unmatched_frame
{
  uint32_t frame;
  enum mp_reason reason;
};

/* A context, and the part of its STACK that starts at some call.  */
struct mp_context_at
{
  uint32_t context, stack;
};

typedef MP_VEC (struct mp_context_at) mp_contexts_at;

/* Returns LINE of the source file PATH and sets *LENGTH, or returns NULL.  */
typedef const char *mp_line_reader (const char *path, uint32_t line,
                                    size_t *length);

/* Set the first five members, and the others to zero.  */
struct mp_frame_map
{
  struct mp_profile *profile;
  const struct mp_options *options;
  /* The unit's main file, and what a profile would record for that.  */
  const char *path, *recorded_path;
  /* NULL if the source's text cannot be had.  */
  mp_line_reader *read_line;

  /* How to treat the frames of the profiler that made the profile.  */
  const struct mp_profiler_hooks *hooks;
  /* The profile's groups rule as the options apply it, and without pools.  */
  struct mp_rule_summary rule, cold_rule;
  /* Whether the profile lists a unit with this one's base name, whether that
     is this unit, and whether it had other functions.  */
  bool name_known, unit_known, functions_changed;
  /* The unit's functions, and which of them is each of the profile's.  */
  MP_VEC (struct mp_source_function *) functions;
  struct mp_map matched_functions;
  /* Those of them that have the name of a profiled function, and are
     another.  */
  mp_indices other_programs;
  /* The calls that have frames, and the index of each by its frame.  */
  MP_VEC (struct mp_frame_callsite) callsites;
  struct mp_map callsite_of_frame;
  MP_VEC (struct mp_unmatched_frame) unmatched;
  /* The contexts that allocate in a library's inlined code, each from the call
     into that library on, sorted by stack.  */
  mp_contexts_at library_contexts;
  /* For a frame, what the may_be_elided hook has said.  */
  struct mp_map elidable;
  /* Clang may give one call several frames.  For each but the call's own, that
     one; and for each but the last, the next.  */
  struct mp_map canonical_frames, next_aliases;
};

/* What differs between the profiles of GCC and those of clang, whose compiler
   has other names, locations and inlining, and whose profiler loses frames.
   llvm/hooks.c has all that exists only for the latter.  */
struct mp_profiler_hooks
{
  /* Whether functions may go by other names, so that the calls of all of them
     must be described, and an unknown one may be a caller on a context.  */
  bool renames_functions;
  /* Whether contexts have frames inside the inline bodies of libraries.  */
  bool sees_library_bodies;
  /* Whether contexts may lack the frames of tail calls, and have those of
     thunks.  */
  bool elides_frames;
  /* A context with this many frames may have been truncated without a
     mark.  */
  size_t unmarked_depth;
  /* What to add to the advice to profile again.  */
  const char *stale_advice;

  /* Return the profile's function for the constructor or destructor NAME,
     which is LOCAL to FILE or not, and which it lacks under that name; or
     MP_NONE. DEFINED says that the unit defines it.  */
  uint32_t (*find_cdtor) (struct mp_frame_map *map, const char *name,
                          bool local, const char *file, bool defined);
  /* Decide whether the unit at PATH with FINGERPRINT was profiled.  */
  void (*match_unit) (struct mp_frame_map *map, const char *path,
                      const uint64_t *fingerprint);
  /* Run before the frames are given to calls, and after that.  */
  void (*before_frames) (struct mp_frame_map *map);
  void (*after_frames) (struct mp_frame_map *map);
  /* Return whether contexts may pass through the call of FRAME without having
     it.  */
  bool (*may_be_elided) (struct mp_frame_map *map, uint32_t frame);
  /* Return whether FRAME is a thunk's, which contexts are taken not to
     have.  */
  bool (*is_thunk_frame) (struct mp_frame_map *map, uint32_t frame);
  /* Return whether what the call of FRAME allocates may really belong to
     frames that the profile lacks.  */
  bool (*hides_frames) (struct mp_frame_map *map, uint32_t frame);
};

/* Return the function of MAP's unit that is the profile's PROFILED, or
   NULL.  */
extern struct mp_source_function *
mp_matched_function (const struct mp_frame_map *map, uint32_t profiled);

/* Likewise for the function that has the profile's FRAME.  */
extern struct mp_source_function *
mp_function_of_frame (const struct mp_frame_map *map, uint32_t frame);

/* Return the frame of MAP's profile for SOURCE, whose function is profiled or
   not, or MP_NONE or MP_ELIDED_FRAME.  */
extern uint32_t mp_frame_of (const struct mp_frame_map *map,
                             const struct mp_source_frame *source);

/* Return the frame of the call in MAP that the profile's FRAME stands for.  */

static inline uint32_t
mp_canonical_frame (const struct mp_frame_map *map, uint32_t frame)
{
  uint32_t canonical = mp_map_find (&map->canonical_frames, frame);
  return canonical == MP_NONE ? frame : canonical;
}

/* Return the call of MAP's unit that has the profile's FRAME, or NULL.  */
extern const struct mp_body_call *
mp_call_of_frame (const struct mp_frame_map *map, uint32_t frame);

/* Return where the profile's FRAME is: today if MAP's unit has its call, and
   else when it was profiled.  Set *FUNCTION to the name of its function.  */
extern struct mp_location mp_locate_frame (const struct mp_frame_map *map,
                                           uint32_t frame,
                                           const char **function);

/* Return whether the profile's FRAME is in a function of MAP's unit whose
   profiled tail recursion has become a loop.  */
extern bool mp_is_in_loop (const struct mp_frame_map *map, uint32_t frame);

/* Return the type of the context at INDEX of MAP's profile, and set *CONTEXT
   to it.  */
extern enum mp_type mp_context_type (const struct mp_frame_map *map,
                                     uint32_t index,
                                     struct mp_context *context);

/* Note in MAP that no frame of the profile's function PROFILED has a call, for
   REASON.  */
extern void mp_mark_unmatched (struct mp_frame_map *map, uint32_t profiled,
                               enum mp_reason reason);

/* Free what MAP holds, but not its profile.  */
extern void mp_frame_map_release (struct mp_frame_map *map);

__END_DECLS

#endif

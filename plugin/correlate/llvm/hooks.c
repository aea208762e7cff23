/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hooks.c -- allow for the ways in which clang's profiles differ from
   ours.  */
#include "plugin/correlate/llvm/llvm.h"
#include "plugin/correlate/function-lookup.h"
#include "plugin/correlate/llvm/callsite-match.h"
#include "plugin/correlate/unit-lookup.h"
#include "plugin/source/symbol-names.h"
#include "profile/indexed/lookup.h"

/* Look in MAP for the variants that clang emits of the constructor or
   destructor NAME, which is LOCAL to FILE or not.  With both, a call would
   have two frames, so neither counts.  That is noted if the unit has DEFINED
   the function.  */

static uint32_t
find_cdtor (struct mp_frame_map *map, const char *name, bool local,
            const char *file, bool defined)
{
  uint32_t variants[2];
  for (size_t i = 0; i < ARRAY_SIZE (variants); i++)
    {
      char *variant = mp_cdtor_name (name, (char) ('1' + i));
      variants[i] = mp_find_named_function (map, variant, local, file);
      free (variant);
    }
  if (variants[0] == MP_NONE || variants[1] == MP_NONE)
    return variants[variants[0] == MP_NONE];
  for (size_t i = 0; defined && i < ARRAY_SIZE (variants); i++)
    mp_mark_unmatched (map, variants[i], MP_AMBIGUOUS_CALL);
  return MP_NONE;
}

/* LLVM's profiles list no units, and no calls but those on contexts.  Stop
   matching a main in MAP's unit that has none of those, if it is the only
   function that the unit shares with the profile.  */

static void
match_unit (struct mp_frame_map *map, const char *path,
            const uint64_t *fingerprint)
{
  (void) path, (void) fingerprint;
  map->unit_known = true;
  struct mp_source_function *shared = NULL;
  for (size_t i = 0; i < map->functions.length; i++)
    if (map->functions.at[i]->profiled != MP_NONE
        && mp_is_in_main_file (map, map->functions.at[i]))
      {
        shared = map->functions.at[i];
        if (strcmp (shared->name, "main") != 0)
          return;
      }
  if (!shared)
    return;
  mp_indices matches = { 0 };
  size_t kept = 0;
  mp_match_frames_to_calls (map, shared, &matches);
  for (size_t i = 0; i < matches.length; i++)
    kept += matches.at[i] != MP_NONE;
  if (2 * kept < matches.length)
    mp_unmatch_function (map, shared);
  MP_RELEASE (matches);
}

/* Charge the contexts that allocate in PROFILED, a library's function which
   clang has inlined, to the call into that library, as our profiler does.  */

static void
reattribute_contexts (struct mp_frame_map *map, uint32_t profiled)
{
  struct mp_profile *profile = map->profile;
  struct mp_span frames = mp_find_frames (profile, profiled);
  for (uint32_t frame = frames.first; frame < frames.first + frames.count;
       frame++)
    {
      struct mp_span contexts = mp_find_contexts (profile, &frame, 1);
      for (uint32_t i = contexts.first; i < contexts.first + contexts.count;
           i++)
        {
          uint32_t rest = mp_profile_context (profile, i).stack;
          for (size_t depth = 0; rest != MP_NONE && depth < MP_MAX_DEPTH;
               depth++)
            {
              struct mp_stack top = mp_profile_stack (profile, rest);
              const struct mp_source_function *owner
                  = mp_function_of_frame (map, top.frame);
              if (!owner || !owner->library)
                break;
              rest = top.caller;
            }

          MP_PUSH (map->library_contexts, (struct mp_context_at){ i, rest });
        }
    }
}

/* Order the contexts LEFT and RIGHT by their stacks.  */

static int
compare_stacks (const void *left, const void *right)
{
  const struct mp_context_at *a = left;
  const struct mp_context_at *b = right;
  return MP_COMPARE (mp_pair (a->stack, a->context),
                     mp_pair (b->stack, b->context));
}

/* Mark the calls of FUNCTION in MAP through which contexts may pass
   without a frame.  Return whether that was news.  */

static bool
mark_elided_frames (struct mp_frame_map *map,
                    struct mp_source_function *function)
{
  bool marked = false;
  for (struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    if (call->in_tail && call->frame == MP_NONE && !function->stale
        && (call->allocator
            || (call->target && call->target->has_elided_frames)
            || mp_profiled_callee (map, call) != MP_NONE))
      {
        call->frame = MP_ELIDED_FRAME;
        marked = function->remapped = function->has_elided_frames = true;
      }
  return marked;
}

/* Re-attribute the contexts in MAP that end in libraries, and find the calls
   whose frames were elided.  */

static void
after_frames (struct mp_frame_map *map)
{
  for (size_t i = 0; i < map->functions.length; i++)
    if (map->functions.at[i]->library
        && map->functions.at[i]->profiled != MP_NONE)
      reattribute_contexts (map, map->functions.at[i]->profiled);
  MP_SORT (map->library_contexts, compare_stacks);
  for (bool marked = true; marked;)
    {
      marked = false;
      for (size_t i = 0; i < map->functions.length; i++)
        marked |= mark_elided_frames (map, map->functions.at[i]);
    }
}

/* A FRAME of MAP that was seen only where it was inlined may be a tail call
   elsewhere, through which contexts pass unseen.  */

static bool
may_be_elided (struct mp_frame_map *map, uint32_t frame)
{
  uint32_t known = mp_map_find (&map->elidable, frame);
  if (known != MP_NONE)
    return known;
  /* Only clang knew which calls it could end their functions with.  */
  bool elidable = true;
  struct mp_span stacks = mp_find_stacks (map->profile, &frame, 1);
  for (uint32_t i = 0; i < stacks.count && elidable; i++)
    elidable = mp_profile_stack (map->profile, stacks.first + i).inlined;
  return mp_map_intern (&map->elidable, frame, elidable);
}

/* Clang gives a thunk one FRAME in MAP, without a line, and GCC gives it
   none.  */

static bool
is_thunk_frame (struct mp_frame_map *map, uint32_t frame)
{
  struct mp_frame record = mp_profile_frame (map->profile, frame);
  return !record.column && record.line_offset < 0
         && mp_find_frames (map->profile, record.function).count == 1
         && !mp_find_contexts (map->profile, &frame, 1).count;
}

/* Return whether contexts go on from the call of MAP's FRAME into code that
   is not a library's.  */

static bool
enters_profiled_code (struct mp_frame_map *map, uint32_t frame)
{
  struct mp_span arcs = mp_find_arcs (map->profile, frame);
  for (uint32_t i = arcs.first; i < arcs.first + arcs.count; i++)
    {
      const struct mp_source_function *callee
          = mp_matched_function (map, mp_profile_arc (map->profile, i).callee);
      if (!callee || !callee->library)
        return true;
    }
  return false;
}

/* Return whether the callee of the call of MAP's FRAME may end in a tail call
   that passes a hint of its own, which would outrank that of a region.  */

static bool
may_hide_own_hint (struct mp_frame_map *map, uint32_t frame)
{
  const struct mp_body_call *call = mp_call_of_frame (map, frame);
  uint32_t callee = call && !(call->target && call->target->library)
                        ? mp_profiled_callee (map, call)
                        : MP_NONE;
  struct mp_span frames = callee == MP_NONE
                              ? (struct mp_span){ 0 }
                              : mp_find_frames (map->profile, callee);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    if (may_be_elided (map, i))
      return true;
  return false;
}

/* Either way, the call of MAP's FRAME is not where its contexts really
   end.  */

static bool
hides_frames (struct mp_frame_map *map, uint32_t frame)
{
  return enters_profiled_code (map, frame) || may_hide_own_hint (map, frame);
}

const struct mp_profiler_hooks mp_llvm_hooks = {
  .renames_functions = true,
  .sees_library_bodies = true,
  .elides_frames = true,
  /* LLVM's profiler keeps 30 calls, its own among them.  */
  .unmarked_depth = 24,
  .stale_advice = ", with GCC if the source is unchanged",
  .find_cdtor = find_cdtor,
  .match_unit = match_unit,
  .before_frames = mp_identify_renamed,
  .after_frames = after_frames,
  .may_be_elided = may_be_elided,
  .is_thunk_frame = is_thunk_frame,
  .hides_frames = hides_frames,
};

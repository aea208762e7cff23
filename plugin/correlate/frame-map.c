/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frame-map.c -- go from a call to its frame in the profile and back, once
   bodies.c has paired them.  */
#include "plugin/correlate/frame-map.h"
#include "plugin/correlate/function-lookup.h"
#include "profile/indexed/lookup.h"

uint32_t
mp_frame_of (struct mp_matcher *matcher, const struct mp_source_frame *source)
{
  const struct mp_source_function *function = source->function;
  if (function->aligned)
    {
      uint32_t call = mp_find_body_call (
          function, (struct mp_position){ source->line, source->column });
      return call == MP_NONE ? MP_NONE : function->calls.at[call].frame;
    }
  return function->profiled == MP_NONE
             ? MP_NONE
             : mp_find_frame (matcher->profile, function->profiled,
                              mp_line_offset (source), source->column);
}

bool
mp_may_be_lost (struct mp_matcher *matcher, uint32_t frame)
{
  uint32_t known
      = matcher->from_llvm ? mp_map_find (&matcher->losable, frame) : false;
  if (known != MP_NONE)
    return known;
  /* Only clang knew which calls it could end their functions with.  */
  bool losable = true;
  struct mp_span stacks = mp_find_stacks (matcher->profile, &frame, 1);
  for (uint32_t i = 0; i < stacks.count && losable; i++)
    losable = mp_profile_stack (matcher->profile, stacks.first + i).inlined;
  return mp_map_intern (&matcher->losable, frame, losable);
}

bool
mp_is_ignored_frame (struct mp_matcher *matcher, uint32_t frame)
{
  if (!matcher->from_llvm)
    return false;
  struct mp_frame record = mp_profile_frame (matcher->profile, frame);
  return !record.column && record.line_offset < 0
         && mp_find_frames (matcher->profile, record.function).count == 1
         && !mp_find_contexts (matcher->profile, &frame, 1).count;
}

const struct mp_body_call *
mp_call_of_frame (const struct mp_matcher *matcher, uint32_t frame)
{
  uint32_t index = mp_map_find (&matcher->home_of_frame, frame);
  if (index == MP_NONE)
    return NULL;
  const struct mp_home *home = &matcher->homes.at[index];
  return &home->function->calls.at[home->call];
}

struct mp_location
mp_locate_frame (struct mp_matcher *matcher, uint32_t frame,
                 const char **function)
{
  uint32_t index = mp_map_find (&matcher->home_of_frame, frame);
  if (index != MP_NONE)
    {
      const struct mp_home *home = &matcher->homes.at[index];
      const struct mp_body_call *call = &home->function->calls.at[home->call];
      *function = home->function->name;
      return (struct mp_location){ call->file, call->position.line,
                                   call->position.column };
    }
  struct mp_frame record = mp_profile_frame (matcher->profile, frame);
  const struct mp_source_function *source
      = mp_claimant (matcher, record.function);
  *function
      = source ? source->name
               : mp_profile_function (matcher->profile, record.function).name;
  if (source && !record.line)
    return (struct mp_location){ source->file,
                                 source->line + record.line_offset,
                                 record.column };
  return (struct mp_location){ record.file, record.line, record.column };
}

bool
mp_is_in_loop (struct mp_matcher *matcher, uint32_t frame)
{
  const struct mp_source_function *function = mp_claimant (
      matcher, mp_profile_frame (matcher->profile, frame).function);
  return function && function->recursion_eliminated;
}

uint32_t
mp_place_of_frame (struct mp_matcher *matcher, uint32_t frame)
{
  uint32_t place = mp_map_find (&matcher->places, frame);
  if (place != MP_NONE)
    return place;
  struct mp_frame record = mp_profile_frame (matcher->profile, frame);
  struct mp_function function
      = mp_profile_function (matcher->profile, record.function);
  uint64_t key = mp_mix (mp_function_key (&function),
                         mp_pair (record.line_offset, record.column));
  const char *name;
  struct mp_location where = mp_locate_frame (matcher, frame, &name);
  place = mp_summary_place (matcher->summary, key, name, where.file,
                            where.line, where.column);
  matcher->summary->places.at[place].in_loop |= mp_is_in_loop (matcher, frame);
  return mp_map_intern (&matcher->places, frame, place);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frame-map.c -- go from a call to its frame in the profile, and back.  */
#include "plugin/correlate/frame-map.h"
#include "profile/indexed/lookup.h"

struct mp_source_function *
mp_matched_function (const struct mp_frame_map *map, uint32_t profiled)
{
  uint32_t index = mp_map_find (&map->matched_functions, profiled);
  return index == MP_NONE || map->functions.at[index]->profiled != profiled
             ? NULL
             : map->functions.at[index];
}

struct mp_source_function *
mp_function_of_frame (const struct mp_frame_map *map, uint32_t frame)
{
  return mp_matched_function (map,
                              mp_profile_frame (map->profile, frame).function);
}

uint32_t
mp_frame_of (const struct mp_frame_map *map,
             const struct mp_source_frame *source)
{
  const struct mp_source_function *function = source->function;
  if (function->remapped)
    {
      uint32_t call = mp_find_body_call (
          function, (struct mp_line_column){ source->line, source->column });
      return call == MP_NONE ? MP_NONE : function->calls.at[call].frame;
    }
  return function->profiled == MP_NONE
             ? MP_NONE
             : mp_find_frame (map->profile, function->profiled,
                              mp_line_offset (source), source->column);
}

const struct mp_body_call *
mp_call_of_frame (const struct mp_frame_map *map, uint32_t frame)
{
  uint32_t index = mp_map_find (&map->callsite_of_frame, frame);
  if (index == MP_NONE)
    return NULL;
  const struct mp_frame_callsite *callsite = &map->callsites.at[index];
  return &callsite->function->calls.at[callsite->call];
}

struct mp_location
mp_locate_frame (const struct mp_frame_map *map, uint32_t frame,
                 const char **function)
{
  struct mp_frame record = mp_profile_frame (map->profile, frame);
  const struct mp_source_function *source
      = mp_matched_function (map, record.function);
  const struct mp_body_call *call = mp_call_of_frame (map, frame);
  *function = source
                  ? source->name
                  : mp_profile_function (map->profile, record.function).name;
  if (call)
    return (struct mp_location){ call->file, call->location.line,
                                 call->location.column };
  if (source && !record.line)
    return (struct mp_location){ source->file,
                                 source->line + record.line_offset,
                                 record.column };
  return (struct mp_location){ record.file, record.line, record.column };
}

bool
mp_is_in_loop (const struct mp_frame_map *map, uint32_t frame)
{
  const struct mp_source_function *function
      = mp_function_of_frame (map, frame);
  return function && function->recursion_eliminated;
}

enum mp_type
mp_context_type (const struct mp_frame_map *map, uint32_t index,
                 struct mp_context *context)
{
  *context = mp_profile_context (map->profile, index);
  return mp_classify (map->options->values, context);
}

void
mp_mark_unmatched (struct mp_frame_map *map, uint32_t profiled,
                   enum mp_reason reason)
{
  struct mp_span frames = mp_find_frames (map->profile, profiled);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    MP_PUSH (map->unmatched, (struct mp_unmatched_frame){ i, reason });
}

void
mp_frame_map_release (struct mp_frame_map *map)
{
  MP_RELEASE (map->functions);
  mp_map_release (&map->matched_functions);
  MP_RELEASE (map->other_programs);
  MP_RELEASE (map->callsites);
  mp_map_release (&map->callsite_of_frame);
  MP_RELEASE (map->unmatched);
  MP_RELEASE (map->library_contexts);
  mp_map_release (&map->elidable);
  mp_map_release (&map->canonical_frames);
  mp_map_release (&map->next_aliases);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary-builder.c -- copy a profile's frames into the summary of a unit.  */
#include "plugin/match/summary-builder.h"
#include "profile/indexed/lookup.h"

/* Return why MAP's unit has the function of FRAME but not its call, or
   MP_REASON_OK if that is not so.  */

static enum mp_reason
why_unmatched (const struct mp_frame_map *map, uint32_t frame)
{
  if (!mp_call_of_frame (map, frame) && mp_function_of_frame (map, frame))
    for (size_t i = 0; i < map->unmatched.length; i++)
      if (map->unmatched.at[i].frame == frame)
        return map->unmatched.at[i].reason;
  return MP_REASON_OK;
}

uint32_t
mp_summarize_frame (struct mp_summary_builder *builder, uint32_t frame)
{
  uint32_t index = mp_map_find (&builder->frames, frame);
  if (index != MP_NONE)
    return index;
  struct mp_frame_map *map = builder->map;
  struct mp_frame record = mp_profile_frame (map->profile, frame);
  struct mp_function function
      = mp_profile_function (map->profile, record.function);
  uint64_t key = mp_mix (mp_function_key (&function),
                         mp_pair (record.line_offset, record.column));
  const char *name;
  struct mp_location where = mp_locate_frame (map, frame, &name);
  index = mp_intern_summary_frame (builder->summary, key, name, where.file,
                                   where.line, where.column);
  builder->summary->frames.at[index].in_loop |= mp_is_in_loop (map, frame);
  builder->summary->frames.at[index].unmatched = why_unmatched (map, frame);
  return mp_map_intern (&builder->frames, frame, index);
}

struct mp_span
mp_summarize_frames (struct mp_summary_builder *builder,
                     const mp_indices *frames, size_t first)
{
  mp_indices *all = &builder->summary->frame_indices;
  struct mp_span span = { all->length, 0 };
  for (size_t i = first; i < frames->length; i++)
    if (!builder->map->hooks->is_thunk_frame (builder->map, frames->at[i]))
      MP_PUSH (*all, mp_summarize_frame (builder, frames->at[i]));
  span.count = all->length - span.first;
  return span;
}

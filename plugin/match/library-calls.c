/* SPDX-License-Identifier: GPL-3.0-or-later */
/* library-calls.c -- decide whether a call into uninstrumented code gets a
   hint region.  */
#include "plugin/match/library-calls.h"
#include "profile/indexed/lookup.h"

/* Return whether a cold context of MAP allocates at FRAME, so that a region
   may be open around its call.  COLD_FRAMES keeps the answers.  */

static bool
opens_cold_region (const struct mp_frame_map *map, struct mp_map *cold_frames,
                   uint32_t frame)
{
  uint32_t known = mp_map_find (cold_frames, frame);
  if (known != MP_NONE)
    return known;
  struct mp_span contexts = mp_find_contexts (map->profile, &frame, 1);
  struct mp_context context;
  bool cold = false;
  for (uint32_t i = 0; i < contexts.count && !cold; i++)
    cold = mp_context_type (map, contexts.first + i, &context) == MP_COLD;
  return mp_map_intern (cold_frames, frame, cold);
}

/* Return whether CONTEXT of MAP may allocate inside a cold region, with
   COLD_FRAMES as above.  */

static bool
may_inherit (const struct mp_frame_map *map, struct mp_map *cold_frames,
             const struct mp_context *context)
{
  mp_indices frames = { 0 };
  mp_profile_frames (map->profile, context->stack, &frames);
  bool nested = context->flags & MP_CONTEXT_PARTIAL;
  for (size_t i = 1; i < frames.length && !nested; i++)
    nested = opens_cold_region (map, cold_frames, frames.at[i]);
  MP_RELEASE (frames);
  return nested;
}

bool
mp_needs_region (const struct mp_frame_map *map,
                 const struct mp_context_query *query,
                 struct mp_map *cold_frames, enum mp_callsite_kind *kind)
{
  bool cold = false;
  bool nested = false;
  for (size_t i = 0; i < query->contexts.length && !nested; i++)
    {
      struct mp_context context;
      if (mp_context_type (map, query->contexts.at[i].context, &context)
          == MP_COLD)
        cold = true;
      else
        nested = may_inherit (map, cold_frames, &context);
    }
  *kind = nested ? MP_CALLSITE_NESTED_REGION : MP_CALLSITE_REGION;
  return cold || nested;
}

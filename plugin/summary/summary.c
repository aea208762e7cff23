/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.c -- what matching leaves for planning.  */
#include "plugin/summary/summary.h"

uint32_t
mp_intern_summary_frame (struct mp_summary *summary, uint64_t key,
                         const char *function, const char *file, uint32_t line,
                         uint32_t column)
{
  uint32_t fresh = summary->frames.length;
  uint32_t index = mp_map_intern (&summary->known_frames, key, fresh);
  if (index == fresh)
    MP_PUSH (summary->frames, (struct mp_summary_frame){ 0 });
  /* Of a frame in LLVM's profile, only the unit with its call knows these.  */
  if (!summary->frames.at[index].line)
    summary->frames.at[index] = (struct mp_summary_frame){
      key,
      mp_string_pool_intern (&summary->strings, function),
      mp_string_pool_intern (&summary->strings, file),
      line,
      column,
      summary->frames.at[index].in_loop,
      summary->frames.at[index].unmatched
    };
  return index;
}

struct mp_location
mp_summary_location (const struct mp_summary *summary, uint32_t frame)
{
  const struct mp_summary_frame *record = &summary->frames.at[frame];
  return (struct mp_location){ mp_string_pool_get (&summary->strings,
                                                   record->file),
                               record->line, record->column };
}

uint32_t
mp_intern_site (struct mp_summary *summary, struct mp_group_site site)
{
  const uint64_t members[]
      = { site.kind,         site.frame,    site.marks,
          site.shared_marks, site.profiled, site.tree,
          site.hint_flags,   site.is_new,   site.own_marks };
  uint64_t key = 0;
  for (size_t i = 0; i < ARRAY_SIZE (members); i++)
    key = mp_mix (key, members[i]);
  uint32_t fresh = summary->sites.length;
  uint32_t index = mp_map_intern (&summary->known_sites, key, fresh);
  if (index == fresh)
    MP_PUSH (summary->sites, site);
  return index;
}

void
mp_add_site_context (struct mp_summary *summary,
                     struct mp_site_context context)
{
  uint32_t fresh = summary->site_contexts.length;
  if (mp_map_intern (&summary->known_contexts, context.id, fresh) == fresh)
    MP_PUSH (summary->site_contexts, context);
}

void
mp_suffix_frames (const struct mp_summary *summary,
                  const struct mp_suffix *suffix, mp_indices *frames)
{
  frames->length = suffix->shared;
  for (uint32_t i = 0; i < suffix->frames.count; i++)
    MP_PUSH (*frames, summary->frame_indices.at[suffix->frames.first + i]);
}

uint64_t
mp_suffix_cold_bytes (const struct mp_summary *summary,
                      const struct mp_suffix *suffix)
{
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < suffix->size_records.count; i++)
    {
      const struct mp_context_size *size_record
          = &summary->size_records.at[suffix->size_records.first + i];
      if (size_record->type == MP_COLD)
        bytes = mp_saturating_add (bytes, size_record->bytes);
    }
  return bytes;
}

void
mp_summary_release (struct mp_summary *summary)
{
  mp_string_pool_release (&summary->strings);
  MP_RELEASE (summary->frames);
  MP_RELEASE (summary->frame_indices);
  MP_RELEASE (summary->callsites);
  MP_RELEASE (summary->suffixes);
  MP_RELEASE (summary->size_records);
  MP_RELEASE (summary->sites);
  MP_RELEASE (summary->site_contexts);
  summary->placed_bytes = summary->prefetches = 0;
  mp_map_release (&summary->known_contexts);
  mp_map_release (&summary->known_sites);
  mp_map_release (&summary->known_frames);
  mp_map_release (&summary->known_callsites);
}

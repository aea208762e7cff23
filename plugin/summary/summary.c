/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.c -- what matching leaves for planning.  */
#include "plugin/summary/summary.h"

uint32_t
mp_summary_place (struct mp_summary *summary, uint64_t key,
                  const char *function, const char *file, uint32_t line,
                  uint32_t column)
{
  uint32_t fresh = summary->places.length;
  uint32_t index = mp_map_intern (&summary->known_places, key, fresh);
  if (index == fresh)
    MP_PUSH (summary->places, (struct mp_place){ 0 });
  /* Of a frame in LLVM's profile, only the unit with its call knows these.  */
  if (!summary->places.at[index].line)
    summary->places.at[index]
        = (struct mp_place){ key,
                             mp_string_pool_intern (&summary->strings,
                                                    function),
                             mp_string_pool_intern (&summary->strings, file),
                             line,
                             column,
                             summary->places.at[index].in_loop };
  return index;
}

void
mp_tail_frames (const struct mp_summary *summary, const struct mp_tail *tail,
                mp_indices *frames)
{
  frames->length = tail->shared;
  for (uint32_t i = 0; i < tail->frames.count; i++)
    MP_PUSH (*frames, summary->frames.at[tail->frames.first + i]);
}

uint64_t
mp_tail_cold_bytes (const struct mp_summary *summary,
                    const struct mp_tail *tail)
{
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < tail->entries.count; i++)
    {
      const struct mp_entry *entry
          = &summary->entries.at[tail->entries.first + i];
      if (entry->type == MP_COLD)
        bytes = mp_saturating_add (bytes, entry->bytes);
    }
  return bytes;
}

void
mp_summary_release (struct mp_summary *summary)
{
  mp_string_pool_release (&summary->strings);
  MP_RELEASE (summary->places);
  MP_RELEASE (summary->frames);
  MP_RELEASE (summary->sites);
  MP_RELEASE (summary->tails);
  MP_RELEASE (summary->entries);
  mp_map_release (&summary->known_places);
  mp_map_release (&summary->known_sites);
}

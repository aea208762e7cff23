/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary-stream.c -- the bytes of a summary in an LTO object, which
   docs/formats.md describes.  */
#include "plugin/summary/summary.h"
#include <inttypes.h>

enum
{
  SUMMARY_VERSION = 2
};

/* Append to BYTES the FRAMES of SUMMARY.  */

static void
write_frames (const struct mp_summary *summary, struct mp_span frames,
              mp_buffer *bytes)
{
  mp_write_u32 (bytes, frames.count);
  for (uint32_t i = 0; i < frames.count; i++)
    mp_write_u32 (bytes, summary->frames.at[frames.first + i]);
}

/* Append to BYTES the TAIL of SUMMARY.  */

static void
write_tail (const struct mp_summary *summary, const struct mp_tail *tail,
            mp_buffer *bytes)
{
  mp_write_u32 (bytes, tail->kind);
  mp_write_u32 (bytes, tail->shared);
  write_frames (summary, tail->frames, bytes);
  mp_write_u32 (bytes, tail->entries.count);
  for (uint32_t i = 0; i < tail->entries.count; i++)
    {
      const struct mp_entry *entry
          = &summary->entries.at[tail->entries.first + i];
      mp_write_u64 (bytes, entry->id);
      mp_write_u64 (bytes, entry->bytes);
      mp_write_u32 (bytes, entry->type);
      write_frames (summary, entry->frames, bytes);
    }
}

/* Append to BYTES the SITE of SUMMARY.  */

static void
write_site (const struct mp_summary *summary, const struct mp_site *site,
            mp_buffer *bytes)
{
  mp_write_u32 (bytes, site->kind);
  write_frames (summary, site->frames, bytes);
  if (site->kind == MP_SITE_CALL)
    return;
  mp_write_u32 (bytes, site->detached);
  mp_write_u32 (bytes, site->verdict);
  mp_write_u32 (bytes, site->type);
  mp_write_u64 (bytes, site->warm_bytes);
  mp_write_u32 (bytes, site->tails.count);
  for (uint32_t i = 0; i < site->tails.count; i++)
    write_tail (summary, &summary->tails.at[site->tails.first + i], bytes);
}

void
mp_summary_write (const struct mp_summary *summary,
                  const struct mp_options *options,
                  const mp_bindings *bindings, mp_buffer *bytes)
{
  mp_write_u32 (bytes, SUMMARY_VERSION);
  for (int name = MP_FIRST_LINK_OPTION; name < MP_OPTIONS; name++)
    if (options->values[name].given)
      {
        const char *text = options->values[name].text;
        mp_write_string (bytes, mp_option_key (name));
        mp_write_string (bytes, text ? text : "1");
      }
  mp_write_string (bytes, "");

  mp_write_u32 (bytes, summary->places.length);
  for (size_t i = 0; i < summary->places.length; i++)
    {
      const struct mp_place *place = &summary->places.at[i];
      mp_write_u64 (bytes, place->key);
      mp_write_string (
          bytes, mp_string_pool_get (&summary->strings, place->function));
      mp_write_string (bytes,
                       mp_string_pool_get (&summary->strings, place->file));
      mp_write_u32 (bytes, place->line);
      mp_write_u32 (bytes, place->column);
      mp_write_u32 (bytes, place->in_loop);
    }
  mp_write_u32 (bytes, summary->sites.length);
  for (size_t i = 0; i < summary->sites.length; i++)
    write_site (summary, &summary->sites.at[i], bytes);
  mp_write_u32 (bytes, bindings->length);
  for (size_t i = 0; i < bindings->length; i++)
    {
      mp_write_u32 (bytes, bindings->at[i].function);
      mp_write_u32 (bytes, bindings->at[i].statement);
      mp_write_u32 (bytes, bindings->at[i].site);
    }
}

struct reader
{
  struct mp_summary *summary;
  struct mp_cursor cursor;
  /* The index in the summary of each place and site of the object.  */
  mp_indices places, sites;
  /* A hash of the site that is being read.  */
  uint64_t hash;
};

/* Add VALUE to the hash of READER's site, and return it.  */

static uint64_t
hashed (struct reader *reader, uint64_t value)
{
  reader->hash = mp_mix (reader->hash, value);
  return value;
}

/* Read from READER the options of an object, into those of OPTIONS that are
   not given yet.  */

static void
read_options (struct reader *reader, struct mp_options *options)
{
  for (const char *key; *(key = mp_read_string (&reader->cursor));)
    {
      const char *text = mp_read_string (&reader->cursor);
      for (int name = MP_FIRST_LINK_OPTION; name < MP_OPTIONS; name++)
        if (!options->values[name].given
            && !strcmp (key, mp_option_key (name)))
          {
            /* The options last as long as the compiler runs.  */
            char *kept = xstrdup (text);
            char *complaint = mp_options_set (options, key, kept);
            if (complaint)
              {
                reader->cursor.failed = true;
                free (complaint);
                free (kept);
              }
          }
    }
}

/* Read one place from READER.  */

static void
read_place (struct reader *reader)
{
  uint64_t key = mp_read_u64 (&reader->cursor);
  const char *function = mp_read_string (&reader->cursor);
  const char *file = mp_read_string (&reader->cursor);
  uint32_t line = mp_read_u32 (&reader->cursor);
  uint32_t column = mp_read_u32 (&reader->cursor);
  uint32_t place
      = mp_summary_place (reader->summary, key, function, file, line, column);
  reader->summary->places.at[place].in_loop
      |= mp_read_index (&reader->cursor, 2);
  MP_PUSH (reader->places, place);
}

/* Read a list of frames from READER.  */

static struct mp_span
read_frames (struct reader *reader)
{
  struct mp_span frames = { reader->summary->frames.length, 0 };
  frames.count = hashed (reader, mp_read_count (&reader->cursor, 4));
  reader->cursor.failed |= frames.count > MP_MAX_DEPTH;
  for (uint32_t i = 0; i < frames.count; i++)
    {
      uint32_t place = mp_read_index (&reader->cursor, reader->places.length);
      if (!reader->cursor.failed)
        MP_PUSH (reader->summary->frames,
                 hashed (reader, reader->places.at[place]));
    }
  return frames;
}

/* Read a tail from READER, and return its length.  PREVIOUS is the length of
   the one before it.  */

static uint32_t
read_tail (struct reader *reader, uint32_t previous)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_tail tail;
  tail.kind = hashed (reader, mp_read_index (cursor, MP_TAIL_KINDS));
  tail.shared = hashed (reader, mp_read_index (cursor, previous + 1));
  tail.frames = read_frames (reader);
  tail.entries.first = reader->summary->entries.length;
  tail.entries.count = mp_read_count (cursor, 24);
  for (uint32_t i = 0; i < tail.entries.count && !cursor->failed; i++)
    {
      struct mp_entry entry;
      entry.id = hashed (reader, mp_read_u64 (cursor));
      entry.bytes = hashed (reader, mp_read_u64 (cursor));
      entry.type = hashed (reader, mp_read_index (cursor, MP_TYPES));
      entry.frames = read_frames (reader);
      MP_PUSH (reader->summary->entries, entry);
    }
  MP_PUSH (reader->summary->tails, tail);
  return tail.shared + tail.frames.count;
}

/* Read a site from READER.  Every unit that uses an inline function brings
   its sites, and only one copy is kept.  */

static void
read_site (struct reader *reader)
{
  struct mp_summary *summary = reader->summary;
  struct mp_cursor *cursor = &reader->cursor;
  size_t entries = summary->entries.length;
  struct mp_site site = { .tails.first = summary->tails.length };
  reader->hash = 0;
  site.kind = hashed (reader, mp_read_index (cursor, MP_SITE_KINDS));
  site.frames = read_frames (reader);
  if (site.kind != MP_SITE_CALL)
    {
      cursor->failed |= !site.frames.count;
      site.detached = hashed (reader, mp_read_index (cursor, 2));
      site.verdict = hashed (reader, mp_read_index (cursor, MP_VERDICTS));
      site.type = hashed (reader, mp_read_index (cursor, MP_TYPES));
      site.warm_bytes = hashed (reader, mp_read_u64 (cursor));
      site.tails.count = mp_read_count (cursor, 16);
      for (uint32_t i = 0, length = 0; i < site.tails.count && !cursor->failed;
           i++)
        length = read_tail (reader, length);
    }

  uint32_t fresh = summary->sites.length;
  uint32_t index = mp_map_intern (&summary->known_sites, reader->hash, fresh);
  MP_PUSH (reader->sites, index);
  if (index == fresh)
    MP_PUSH (summary->sites, site);
  else
    {
      summary->frames.length = site.frames.first;
      summary->tails.length = site.tails.first;
      summary->entries.length = entries;
    }
}

bool
mp_summary_read (struct mp_summary *summary, struct mp_options *options,
                 mp_bindings *bindings, const void *data, size_t size,
                 struct mp_error *error)
{
  struct reader reader
      = { .summary = summary, .cursor = { .data = data, .size = size } };
  struct mp_cursor *cursor = &reader.cursor;
  uint32_t version = mp_read_u32 (cursor);
  if (version != SUMMARY_VERSION)
    return mp_fail (error, MP_BAD_VERSION,
                    "its summary has version %" PRIu32
                    ", and this plugin reads version %d",
                    version, SUMMARY_VERSION);

  read_options (&reader, options);
  for (uint32_t left = mp_read_count (cursor, 18); left && !cursor->failed;
       left--)
    read_place (&reader);
  for (uint32_t left = mp_read_count (cursor, 8); left && !cursor->failed;
       left--)
    read_site (&reader);
  bindings->length = 0;
  for (uint32_t left = mp_read_count (cursor, 12); left; left--)
    {
      uint32_t function = mp_read_u32 (cursor);
      uint32_t statement = mp_read_u32 (cursor);
      uint32_t site = mp_read_index (cursor, reader.sites.length);
      if (!cursor->failed)
        MP_PUSH (*bindings, (struct mp_binding){ function, statement,
                                                 reader.sites.at[site] });
    }
  MP_RELEASE (reader.places);
  MP_RELEASE (reader.sites);
  return (!cursor->failed && cursor->offset == size)
         || mp_fail (error, MP_DAMAGED, "its summary is damaged near byte %zu",
                     cursor->offset);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary-stream.c -- the bytes of a summary in an LTO object, which
   docs/internals/formats.md describes.  */
#include "plugin/summary/decision-tree.h"
#include "plugin/summary/summary.h"
#include <inttypes.h>

enum
{
  SUMMARY_VERSION = 3
};

/* Append to BYTES the FRAMES of SUMMARY.  */

static void
write_frames (const struct mp_summary *summary, struct mp_span frames,
              mp_buffer *bytes)
{
  mp_write_u32 (bytes, frames.count);
  for (uint32_t i = 0; i < frames.count; i++)
    mp_write_u32 (bytes, summary->frame_indices.at[frames.first + i]);
}

/* Append to BYTES the SUFFIX of SUMMARY.  */

static void
write_suffix (const struct mp_summary *summary, const struct mp_suffix *suffix,
              mp_buffer *bytes)
{
  mp_write_u32 (bytes, suffix->kind);
  mp_write_u32 (bytes, suffix->shared);
  write_frames (summary, suffix->frames, bytes);
  mp_write_u32 (bytes, suffix->size_records.count);
  for (uint32_t i = 0; i < suffix->size_records.count; i++)
    {
      const struct mp_context_size *size_record
          = &summary->size_records.at[suffix->size_records.first + i];
      mp_write_u64 (bytes, size_record->id);
      mp_write_u64 (bytes, size_record->bytes);
      mp_write_u32 (bytes, size_record->type);
      write_frames (summary, size_record->frames, bytes);
    }
}

/* Append to BYTES the CALLSITE of SUMMARY.  */

static void
write_callsite (const struct mp_summary *summary,
                const struct mp_callsite *callsite, mp_buffer *bytes)
{
  mp_write_u32 (bytes, callsite->kind);
  write_frames (summary, callsite->frames, bytes);
  if (callsite->kind == MP_CALLSITE_CALL)
    return;
  mp_write_u32 (bytes, callsite->detached);
  mp_write_u32 (bytes, callsite->decision);
  mp_write_u32 (bytes, callsite->type);
  mp_write_u64 (bytes, callsite->notcold_bytes);
  mp_write_u32 (bytes, callsite->suffixes.count);
  for (uint32_t i = 0; i < callsite->suffixes.count; i++)
    write_suffix (summary, &summary->suffixes.at[callsite->suffixes.first + i],
                  bytes);
}

/* Return whether a site of KIND has a decision tree.  */

/* Append to BYTES the SITE of SUMMARY.  */

static void
write_site (const struct mp_summary *summary, const struct mp_group_site *site,
            mp_buffer *bytes)
{
  mp_write_u32 (bytes, site->kind);
  mp_write_u32 (bytes, site->frame + 1);
  mp_write_u64 (bytes, site->marks);
  mp_write_u64 (bytes, site->shared_marks);
  mp_write_u32 (bytes, site->profiled);
  if (!mp_has_tree (site->kind))
    return;
  mp_write_string (bytes, mp_string_pool_get (&summary->strings, site->tree));
  mp_write_u64 (bytes, site->bytes);
  mp_write_u32 (bytes, site->hint_flags);
  mp_write_u32 (bytes, site->is_new);
  mp_write_u32 (bytes, site->own_marks);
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

  mp_write_u32 (bytes, summary->frames.length);
  for (size_t i = 0; i < summary->frames.length; i++)
    {
      const struct mp_summary_frame *frame = &summary->frames.at[i];
      mp_write_u64 (bytes, frame->key);
      mp_write_string (
          bytes, mp_string_pool_get (&summary->strings, frame->function));
      mp_write_string (bytes,
                       mp_string_pool_get (&summary->strings, frame->file));
      mp_write_u32 (bytes, frame->line);
      mp_write_u32 (bytes, frame->column);
      mp_write_u32 (bytes, frame->in_loop);
    }
  mp_write_u32 (bytes, summary->callsites.length);
  for (size_t i = 0; i < summary->callsites.length; i++)
    write_callsite (summary, &summary->callsites.at[i], bytes);
  mp_write_u64 (bytes, summary->placed_bytes);
  mp_write_u32 (bytes, summary->sites.length);
  for (size_t i = 0; i < summary->sites.length; i++)
    write_site (summary, &summary->sites.at[i], bytes);
  mp_write_u32 (bytes, summary->site_contexts.length);
  for (size_t i = 0; i < summary->site_contexts.length; i++)
    {
      const struct mp_site_context *context = &summary->site_contexts.at[i];
      mp_write_u64 (bytes, context->id);
      mp_write_u64 (bytes, context->bytes);
      mp_write_u32 (bytes, context->frame);
      mp_write_u32 (bytes, context->heap);
    }
  mp_write_u32 (bytes, summary->prefetches);
  mp_write_u32 (bytes, bindings->length);
  for (size_t i = 0; i < bindings->length; i++)
    {
      mp_write_u32 (bytes, bindings->at[i].function);
      mp_write_u32 (bytes, bindings->at[i].statement);
      mp_write_u32 (bytes, bindings->at[i].is_site);
      mp_write_u32 (bytes, bindings->at[i].callsite);
    }
}

struct reader
{
  struct mp_summary *summary;
  struct mp_cursor cursor;
  /* The index in the summary of each frame, callsite and site of the
     object.  */
  mp_indices frames, callsites, sites;
  /* A hash of the callsite that is being read.  */
  uint64_t hash;
};

/* Add VALUE to the hash of READER's callsite, and return it.  */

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
            char *message = mp_options_set (options, key, kept);
            if (message)
              {
                reader->cursor.failed = true;
                free (message);
                free (kept);
              }
          }
    }
}

/* Read one frame from READER.  */

static void
read_frame (struct reader *reader)
{
  uint64_t key = mp_read_u64 (&reader->cursor);
  const char *function = mp_read_string (&reader->cursor);
  const char *file = mp_read_string (&reader->cursor);
  uint32_t line = mp_read_u32 (&reader->cursor);
  uint32_t column = mp_read_u32 (&reader->cursor);
  uint32_t frame = mp_intern_summary_frame (reader->summary, key, function,
                                            file, line, column);
  reader->summary->frames.at[frame].in_loop
      |= mp_read_index (&reader->cursor, 2);
  MP_PUSH (reader->frames, frame);
}

/* Read a list of frames from READER.  */

static struct mp_span
read_frames (struct reader *reader)
{
  struct mp_span frames = { reader->summary->frame_indices.length, 0 };
  frames.count = hashed (reader, mp_read_count (&reader->cursor, 4));
  reader->cursor.failed |= frames.count > MP_MAX_DEPTH;
  for (uint32_t i = 0; i < frames.count; i++)
    {
      uint32_t frame = mp_read_index (&reader->cursor, reader->frames.length);
      if (!reader->cursor.failed)
        MP_PUSH (reader->summary->frame_indices,
                 hashed (reader, reader->frames.at[frame]));
    }
  return frames;
}

/* Read a suffix from READER, and return its length.  PREVIOUS is the length of
   the one before it.  */

static uint32_t
read_suffix (struct reader *reader, uint32_t previous)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_suffix suffix;
  suffix.kind = hashed (reader, mp_read_index (cursor, MP_SUFFIX_KINDS));
  suffix.shared = hashed (reader, mp_read_index (cursor, previous + 1));
  suffix.frames = read_frames (reader);
  suffix.size_records.first = reader->summary->size_records.length;
  suffix.size_records.count = mp_read_count (cursor, 24);
  for (uint32_t i = 0; i < suffix.size_records.count && !cursor->failed; i++)
    {
      struct mp_context_size size_record;
      size_record.id = hashed (reader, mp_read_u64 (cursor));
      size_record.bytes = hashed (reader, mp_read_u64 (cursor));
      size_record.type = hashed (reader, mp_read_index (cursor, MP_TYPES));
      size_record.frames = read_frames (reader);
      MP_PUSH (reader->summary->size_records, size_record);
    }
  MP_PUSH (reader->summary->suffixes, suffix);
  return suffix.shared + suffix.frames.count;
}

/* Read a callsite from READER.  Every unit that uses an inline function brings
   its callsites, and only one copy is kept.  */

static void
read_callsite (struct reader *reader)
{
  struct mp_summary *summary = reader->summary;
  struct mp_cursor *cursor = &reader->cursor;
  size_t size_records = summary->size_records.length;
  struct mp_callsite callsite = { .suffixes.first = summary->suffixes.length };
  reader->hash = 0;
  callsite.kind = hashed (reader, mp_read_index (cursor, MP_CALLSITE_KINDS));
  callsite.frames = read_frames (reader);
  if (callsite.kind != MP_CALLSITE_CALL)
    {
      cursor->failed |= !callsite.frames.count;
      callsite.detached = hashed (reader, mp_read_index (cursor, 2));
      callsite.decision
          = hashed (reader, mp_read_index (cursor, MP_DECISIONS));
      callsite.type = hashed (reader, mp_read_index (cursor, MP_TYPES));
      callsite.notcold_bytes = hashed (reader, mp_read_u64 (cursor));
      callsite.suffixes.count = mp_read_count (cursor, 16);
      for (uint32_t i = 0, length = 0;
           i < callsite.suffixes.count && !cursor->failed; i++)
        length = read_suffix (reader, length);
    }

  uint32_t fresh = summary->callsites.length;
  uint32_t index
      = mp_map_intern (&summary->known_callsites, reader->hash, fresh);
  MP_PUSH (reader->callsites, index);
  if (index == fresh)
    MP_PUSH (summary->callsites, callsite);
  else
    {
      summary->frame_indices.length = callsite.frames.first;
      summary->suffixes.length = callsite.suffixes.first;
      summary->size_records.length = size_records;
    }
}

/* Read a site from READER.  */

static void
read_site (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_group_site site
      = { .kind = mp_read_index (cursor, MP_SITE_KINDS) };
  uint32_t frame = mp_read_index (cursor, reader->frames.length + 1);
  site.frame
      = frame && !cursor->failed ? reader->frames.at[frame - 1] : MP_NONE;
  site.marks = mp_read_u64 (cursor);
  site.shared_marks = mp_read_u64 (cursor);
  site.profiled = mp_read_index (cursor, 2);
  if (mp_has_tree (site.kind))
    {
      const char *tree = mp_read_string (cursor);
      const char *end = mp_skip_tree (tree);
      cursor->failed |= !end || *end || site.frame == MP_NONE;
      site.tree = mp_string_pool_intern (&reader->summary->strings, tree);
      site.bytes = mp_read_u64 (cursor);
      site.hint_flags
          = mp_read_u32 (cursor) & (MP_HINT_ALIGN_8 | MP_HINT_FILLED);
      site.is_new = mp_read_index (cursor, 2);
      site.own_marks = mp_read_index (cursor, 2);
    }
  MP_PUSH (reader->sites, mp_intern_site (reader->summary, site));
}

/* Read the context of a site from READER.  */

static void
read_site_context (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  uint64_t id = mp_read_u64 (cursor);
  uint64_t bytes = mp_read_u64 (cursor);
  uint32_t frame = mp_read_index (cursor, reader->frames.length);
  uint32_t heap = mp_read_index (cursor, MP_HEAPS);
  if (!cursor->failed)
    mp_add_site_context (
        reader->summary,
        (struct mp_site_context){ id, bytes, reader->frames.at[frame], heap });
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
    read_frame (&reader);
  for (uint32_t left = mp_read_count (cursor, 8); left && !cursor->failed;
       left--)
    read_callsite (&reader);
  uint64_t placed_bytes = mp_read_u64 (cursor);
  if (placed_bytes > summary->placed_bytes)
    summary->placed_bytes = placed_bytes;
  for (uint32_t left = mp_read_count (cursor, 28); left && !cursor->failed;
       left--)
    read_site (&reader);
  for (uint32_t left = mp_read_count (cursor, 24); left && !cursor->failed;
       left--)
    read_site_context (&reader);
  uint32_t prefetches = mp_read_u32 (cursor);
  if (prefetches > summary->prefetches)
    summary->prefetches = prefetches;
  bindings->length = 0;
  for (uint32_t left = mp_read_count (cursor, 16); left; left--)
    {
      uint32_t function = mp_read_u32 (cursor);
      uint32_t statement = mp_read_u32 (cursor);
      bool is_site = mp_read_index (cursor, 2);
      const mp_indices *indices = is_site ? &reader.sites : &reader.callsites;
      uint32_t callsite = mp_read_index (cursor, indices->length);
      if (!cursor->failed)
        MP_PUSH (*bindings,
                 (struct mp_binding){ function, statement,
                                      indices->at[callsite], is_site });
    }
  MP_RELEASE (reader.frames);
  MP_RELEASE (reader.callsites);
  MP_RELEASE (reader.sites);
  return (!cursor->failed && cursor->offset == size)
         || mp_fail (error, MP_DAMAGED, "its summary is damaged near byte %zu",
                     cursor->offset);
}

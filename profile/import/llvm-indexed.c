/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-indexed.c -- read versions 2 to 4 of LLVM's indexed memory profile into
   a merger.  docs/internals/formats.md says which parts are read.

   Tables are read from front to back rather than through their directories,
   and each frame and stack is converted once, so the work is linear in the
   file however it is damaged.  */
#include "profile/import/importers.h"
#include "profile/import/llvm-import.h"
#include <inttypes.h>

enum
{
  OLDEST_VERSION = 2,
  NEWEST_VERSION = 4,
  /* The versions of the container that add a word to its header.  */
  HAS_MEMORY_PROFILE = 8,
  HAS_BINARY_IDS = 9,
  HAS_VTABLE_NAMES = 12,
  MEMORY_PROFILE_BIT = 62,
  FRAME_BYTES = 17
};

/* The state of reading one profile.  */
struct reader
{
  /* Where the records go.  */
  struct mp_llvm_import import;
  /* The position in the file.  */
  struct mp_cursor cursor;
  /* The version of the memory profile, not that of its container.  */
  uint64_t version;
  /* Whether an offset points beyond the end.  */
  bool truncated;
  /* The fields of each MemInfoBlock, in order.  */
  mp_indices schema;
  /* The file's frames, in order.  */
  MP_VEC (struct mp_llvm_frame) frames;
  /* In version 2, maps from the file's keys to FRAMES and to the merger's
     stacks.  */
  struct mp_map keyed_frames, keyed_stacks;
  /* In later versions, the array of 32-bit words that encodes the stacks.  */
  struct mp_cursor words;
  /* For each of those words, one plus the merger's stack that starts there, or
     0.  */
  uint32_t *converted;
  /* Scratch space for the frames of one stack.  */
  mp_indices path;
};

/* Read from READER the data of the hash table entry with KEY.  */
typedef void entry_reader (struct reader *reader, uint64_t key);

/* Read an offset from READER.  At least ROOM bytes of the file must follow
   it.  */

static uint64_t
read_offset (struct reader *reader, uint64_t room)
{
  struct mp_cursor *cursor = &reader->cursor;
  uint64_t offset = mp_read_u64 (cursor);
  if (!cursor->failed && offset <= cursor->size
      && room <= cursor->size - offset)
    return offset;
  reader->truncated = cursor->failed = true;
  return 0;
}

/* Move READER to OFFSET, unless it has failed.  */

static void
seek (struct reader *reader, uint64_t offset)
{
  if (!reader->cursor.failed)
    reader->cursor.offset = offset;
}

/* Read the schema from READER, or fill in *ERROR.  */

static bool
read_schema (struct reader *reader, struct mp_error *error)
{
  uint32_t seen = 0;
  for (uint64_t left = mp_llvm_read_count (&reader->cursor, 8);
       left && !reader->cursor.failed; left--)
    {
      uint64_t field = mp_read_u64 (&reader->cursor);
      if (!field || field >= MP_LLVM_FIELDS)
        return mp_fail (error, MP_LLVM_VERSION,
                        "its schema has the unknown field %" PRIu64, field);
      reader->cursor.failed |= seen >> field & 1;
      seen |= 1U << field;
      MP_PUSH (reader->schema, field);
    }
  return true;
}

/* Read a frame from READER.  In version 2, it has KEY.  */

static void
read_frame (struct reader *reader, uint64_t key)
{
  uint64_t guid = mp_read_u64 (&reader->cursor);
  uint32_t line_offset = mp_read_u32 (&reader->cursor);
  uint32_t column = mp_read_u32 (&reader->cursor);
  const unsigned char *inlined = mp_read_bytes (&reader->cursor, 1);
  reader->cursor.failed |= inlined && *inlined > 1;
  if (reader->version == OLDEST_VERSION)
    mp_map_intern (&reader->keyed_frames, key, reader->frames.length);
  MP_PUSH (reader->frames,
           (struct mp_llvm_frame){ mp_llvm_frame (&reader->import, guid, NULL,
                                                  line_offset, column),
                                   inlined && *inlined });
}

/* Return the merger's stack for READER's FRAME, called from CALLER.  */

static uint32_t
push_frame (struct reader *reader, uint32_t frame, uint32_t caller)
{
  return mp_merge_stack (reader->import.merger,
                         reader->frames.at[frame].merged, caller,
                         reader->frames.at[frame].inlined);
}

/* Read from READER the stack of version 2 with KEY, which fills its
   cursor.  */

static void
read_keyed_stack (struct reader *reader, uint64_t key)
{
  struct mp_cursor *cursor = &reader->cursor;
  for (reader->path.length = 0;
       cursor->offset < cursor->size && !cursor->failed;)
    {
      uint32_t frame
          = mp_map_find (&reader->keyed_frames, mp_read_u64 (cursor));
      cursor->failed |= frame == MP_NONE;
      MP_PUSH (reader->path, frame);
    }
  uint32_t stack = MP_NONE;
  while (reader->path.length && !cursor->failed)
    stack = push_frame (reader, reader->path.at[--reader->path.length], stack);
  cursor->failed |= stack == MP_NONE;
  mp_map_intern (&reader->keyed_stacks, key, stack);
}

/* Return the word at POSITION of READER's array of stacks.  */

static uint32_t
word_at (struct reader *reader, uint64_t position)
{
  struct mp_cursor word = reader->words;
  mp_read_bytes (&word, 4 * position);
  uint32_t value = mp_read_u32 (&word);
  reader->cursor.failed |= word.failed;
  return value;
}

/* Return the merger's stack for the one at POSITION of READER's array.  Its
   count comes first, and a negative word is a jump to outer frames that it
   shares with another stack.  */

static uint32_t
convert_stack (struct reader *reader, uint64_t position)
{
  const struct mp_merger *merger = reader->import.merger;
  uint32_t left = word_at (reader, position++);
  uint32_t stack = MP_NONE;
  reader->cursor.failed |= !left;
  for (reader->path.length = 0; left && !reader->cursor.failed;
       left--, position++)
    {
      uint32_t word = word_at (reader, position);
      if (word > INT32_MAX)
        word = word_at (reader, position += -word);
      reader->cursor.failed |= word >= reader->frames.length;
      if (!reader->cursor.failed && reader->converted[position])
        {
          stack = reader->converted[position] - 1;
          reader->cursor.failed |= merger->stacks.at[stack].depth != left;
          break;
        }
      MP_PUSH (reader->path, position);
    }
  while (reader->path.length && !reader->cursor.failed)
    {
      position = reader->path.at[--reader->path.length];
      stack = push_frame (reader, word_at (reader, position), stack);
      reader->converted[position] = stack + 1;
    }
  return stack;
}

/* Read a context from READER.  */

static void
read_context (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_context context = { 0 };
  context.stack
      = reader->version == OLDEST_VERSION
            ? mp_map_find (&reader->keyed_stacks, mp_read_u64 (cursor))
            : convert_stack (reader, mp_read_u32 (cursor));
  cursor->failed
      |= context.stack == MP_NONE || reader->import.merger->too_deep;
  for (size_t i = 0; i < reader->schema.length; i++)
    {
      const struct mp_llvm_field *field
          = &mp_llvm_fields[reader->schema.at[i]];
      uint64_t value
          = field->bytes == 4 ? mp_read_u32 (cursor) : mp_read_u64 (cursor);
      if (field->counter != MP_COUNTERS)
        context.counters[field->counter] = value;
    }
  if (!cursor->failed)
    MP_PUSH (reader->import.pending, context);
}

/* Read from READER the record of the function GUID.  Its callsites are
   skipped, since the contexts have the same information.  */

static void
read_record (struct reader *reader, uint64_t guid)
{
  struct mp_cursor *cursor = &reader->cursor;
  for (uint64_t left = mp_llvm_read_count (cursor, 4); left && !cursor->failed;
       left--)
    read_context (reader);
  for (uint64_t left = mp_llvm_read_count (cursor, 4); left && !cursor->failed;
       left--)
    {
      mp_read_bytes (cursor, reader->version == OLDEST_VERSION ? 8 : 4);
      if (reader->version >= 4)
        mp_read_bytes (cursor, 8 * mp_llvm_read_count (cursor, 8));
    }
  mp_llvm_end_record (&reader->import, guid);
}

/* Call READ for one entry of a hash table in READER, with the cursor limited
   to its data.  */

static void
read_entry (struct reader *reader, entry_reader *read)
{
  struct mp_cursor *cursor = &reader->cursor;
  uint64_t hash = mp_read_u64 (cursor);
  if (read != read_keyed_stack)
    cursor->failed |= mp_read_u64 (cursor) != 8;
  uint64_t length = mp_read_u64 (cursor);
  cursor->failed |= mp_read_u64 (cursor) != hash;
  cursor->failed |= length > cursor->size - cursor->offset;
  if (cursor->failed)
    return;
  size_t size = cursor->size;
  cursor->size = cursor->offset + length;
  read (reader, hash);
  cursor->failed |= cursor->offset != cursor->size;
  cursor->size = size;
}

/* Call READ for each entry of READER's hash table with PAYLOAD and
   DIRECTORY.  */

static void
read_table (struct reader *reader, uint64_t payload, uint64_t directory,
            entry_reader *read)
{
  struct mp_cursor *cursor = &reader->cursor;
  seek (reader, directory);
  uint64_t buckets = mp_read_u64 (cursor);
  uint64_t left = mp_read_u64 (cursor);
  reader->truncated
      |= !cursor->failed && buckets > (cursor->size - cursor->offset) / 8;
  cursor->failed |= reader->truncated;
  seek (reader, payload);
  while (left && !cursor->failed)
    {
      const unsigned char *bytes = mp_read_bytes (cursor, 2);
      unsigned count = bytes ? bytes[0] | bytes[1] << 8 : 0;
      cursor->failed |= !count || count > left;
      for (; count && !cursor->failed; count--, left--)
        read_entry (reader, read);
    }
  /* Only padding lies between the two.  */
  cursor->failed |= directory - cursor->offset >= 8;
}

/* Read the rest of a section of version 2 from READER, or fill in *ERROR.  */

static bool
read_keyed_section (struct reader *reader, struct mp_error *error)
{
  uint64_t record_directory = read_offset (reader, 16);
  uint64_t frames = read_offset (reader, 0);
  uint64_t frame_directory = read_offset (reader, 16);
  uint64_t stacks = read_offset (reader, 0);
  uint64_t stack_directory = read_offset (reader, 16);
  if (!read_schema (reader, error))
    return false;
  uint64_t records = reader->cursor.offset;
  read_table (reader, frames, frame_directory, read_frame);
  read_table (reader, stacks, stack_directory, read_keyed_stack);
  read_table (reader, records, record_directory, read_record);
  return true;
}

/* Likewise for the later versions.  */

static bool
read_array_section (struct reader *reader, struct mp_error *error)
{
  struct mp_cursor *cursor = &reader->cursor;
  uint64_t stacks = read_offset (reader, 0);
  uint64_t records = read_offset (reader, 0);
  uint64_t directory = read_offset (reader, 16);
  uint64_t variables = 0;
  if (reader->version >= 4)
    {
      variables = read_offset (reader, 0);
      /* The summary.  */
      mp_read_bytes (cursor, 8 * (uint64_t) mp_read_u32 (cursor));
    }
  if (!read_schema (reader, error))
    return false;
  cursor->failed |= stacks < cursor->offset || records < stacks
                    || records - stacks > UINT32_MAX
                    || (stacks - cursor->offset) % FRAME_BYTES;
  if (cursor->failed)
    return true;
  while (cursor->offset < stacks && !cursor->failed)
    read_frame (reader, 0);
  reader->words = (struct mp_cursor){ .data = cursor->data + stacks,
                                      .size = records - stacks };
  reader->converted = XCNEWVEC (uint32_t, reader->words.size / 4 + 1);
  read_table (reader, records, directory, read_record);
  if (variables && !cursor->failed)
    {
      seek (reader, variables);
      mp_llvm_read_variables (&reader->import, cursor);
    }
  return true;
}

/* Step READER over the header of the container, to its memory profile.  Return
   false after filling in *ERROR if it has none.  */

static bool
enter_container (struct reader *reader, struct mp_error *error)
{
  struct mp_cursor *cursor = &reader->cursor;
  mp_read_bytes (cursor, MP_MAGIC_BYTES);
  uint64_t flags = mp_read_u64 (cursor);
  uint32_t version = flags;
  if (!cursor->failed
      && (version < HAS_MEMORY_PROFILE || !(flags >> MEMORY_PROFILE_BIT & 1)))
    return mp_fail (error, MP_LLVM_COUNTERS,
                    "it has LLVM's edge counters, and no heap profile");
  mp_read_bytes (cursor, 24);
  uint64_t section = read_offset (reader, 8);
  /* Each of the later sections starts with its size.  */
  if (version >= HAS_BINARY_IDS)
    read_offset (reader, 8);
  if (version >= HAS_VTABLE_NAMES)
    {
      mp_read_u64 (cursor);
      read_offset (reader, 8);
    }
  seek (reader, section);
  return true;
}

/* Read all of READER.  Return false after filling in *ERROR, except for errors
   that only make its cursor fail.  */

static bool
read_profile (struct reader *reader, struct mp_error *error)
{
  if (!enter_container (reader, error))
    return false;
  reader->version = mp_read_u64 (&reader->cursor);
  if (reader->cursor.failed)
    return true;
  if (reader->version < OLDEST_VERSION || reader->version > NEWEST_VERSION)
    return mp_fail (error, MP_LLVM_VERSION,
                    "it has version %" PRIu64
                    " of LLVM's format, and this release reads %d to %d",
                    reader->version, OLDEST_VERSION, NEWEST_VERSION);
  return reader->version == OLDEST_VERSION
             ? read_keyed_section (reader, error)
             : read_array_section (reader, error);
}

bool
mp_merge_llvm (struct mp_merger *merger, const struct mp_input *input,
               struct mp_error *error)
{
  struct reader reader
      = { .cursor = { .data = input->data, .size = input->size } };
  mp_llvm_begin (&reader.import, merger);
  bool valid = read_profile (&reader, error);
  mp_llvm_release (&reader.import);
  MP_RELEASE (reader.schema);
  MP_RELEASE (reader.frames);
  MP_RELEASE (reader.path);
  mp_map_release (&reader.keyed_frames);
  mp_map_release (&reader.keyed_stacks);
  free (reader.converted);

  if (!valid || !reader.cursor.failed || merger->too_deep)
    return valid;
  return reader.truncated ? mp_fail (
             error, MP_TRUNCATED,
             "the profile is truncated: it refers beyond its %zu bytes",
             input->size)
                          : mp_fail_damaged (error, reader.cursor.offset);
}

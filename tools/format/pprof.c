/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pprof.c -- print a profile as pprof's protocol buffer, through gzip.  The
   numbers of the fields are those of its profile.proto.  */
#include "tools/format/writers.h"
#include "profile/support/string-pool.h"
#define ZLIB_CONST
#include <zlib.h>

enum
{
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_DURATION = 10,
  PROFILE_DEFAULT_TYPE = 14,
  TYPE_NAME = 1,
  TYPE_UNIT = 2,
  SAMPLE_LOCATION = 1,
  SAMPLE_VALUE = 2,
  SAMPLE_LABEL = 3,
  LABEL_KEY = 1,
  LABEL_STRING = 2,
  /* Of a mapping, a location and a function.  */
  ID = 1,
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7,
  MAPPING_HAS_FILES = 8,
  MAPPING_HAS_LINES = 9,
  LOCATION_MAPPING = 2,
  LOCATION_LINE = 4,
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  FUNCTION_NAME = 2,
  FUNCTION_SYMBOL = 3,
  FUNCTION_FILE = 4
};

/* The state of print_pprof.  */
struct writer
{
  /* What is being written.  */
  struct profile_view *view;
  /* The encoded profile, the current message in it, and a message nested in
     that.  */
  mp_buffer profile, message, part;
  /* The strings written so far.  */
  struct mp_string_pool strings;
  /* Maps an offset in STRINGS to an index in pprof's string table.  */
  struct mp_map string_indices;
};

/* Append NUMBER to BUFFER in as few bytes as it takes.  */

static void
write_varint (mp_buffer *buffer, uint64_t number)
{
  for (; number >= 0x80; number >>= 7)
    MP_PUSH (*buffer, number | 0x80);
  MP_PUSH (*buffer, number);
}

/* Append to BUFFER the FIELD with NUMBER, which pprof takes as signed.  */

static void
write_number (mp_buffer *buffer, unsigned field, uint64_t number)
{
  write_varint (buffer, field << 3);
  write_varint (buffer, number > INT64_MAX ? INT64_MAX : number);
}

/* Append to BUFFER the FIELD with the SIZE bytes at DATA.  */

static void
write_bytes (mp_buffer *buffer, unsigned field, const void *data, size_t size)
{
  write_varint (buffer, field << 3 | 2);
  write_varint (buffer, size);
  mp_write_bytes (buffer, data, size);
}

/* Move MESSAGE into BUFFER as its FIELD.  */

static void
write_message (mp_buffer *buffer, unsigned field, mp_buffer *message)
{
  write_bytes (buffer, field, message->at, message->length);
  message->length = 0;
}

/* Return the index of STRING in WRITER's profile, adding it if it is new.  */

static uint32_t
string_index (struct writer *writer, const char *string)
{
  uint32_t next_index = writer->string_indices.count;
  uint32_t index = mp_map_intern (
      &writer->string_indices,
      mp_string_pool_intern (&writer->strings, string), next_index);
  if (index == next_index)
    write_bytes (&writer->profile, PROFILE_STRING, string, strlen (string));
  return index;
}

/* Return whether VIEW has the value of a sample with INDEX.  */

static bool
has_measure (const struct profile_view *view, size_t index)
{
  enum
  {
    LIVE = 3,
    PEAK = 5,
    ALLOCATED = 8
  };
  return index < LIVE || index == ALLOCATED
         || (index < PEAK ? view->has_steady_state : view->has_timeline);
}

/* Add to WRITER what the values of a sample mean, and the one program.  */

static void
write_header (struct writer *writer)
{
  /* pprof shows the last of them first.  */
  static const char *const types[][2]
      = { { "alloc_objects", "count" }, { "accesses", "count" },
          { "cold_space", "bytes" },    { "live_space", "bytes" },
          { "idle_space", "bytes" },    { "peak_space", "bytes" },
          { "leaked_space", "bytes" },  { "temporary_objects", "count" },
          { "alloc_space", "bytes" } };
  struct mp_profile *profile = writer->view->profile;
  mp_buffer *message = &writer->message;
  string_index (writer, "");
  for (size_t i = 0; i < ARRAY_SIZE (types); i++)
    if (has_measure (writer->view, i))
      {
        write_number (message, TYPE_NAME, string_index (writer, types[i][0]));
        write_number (message, TYPE_UNIT, string_index (writer, types[i][1]));
        write_message (&writer->profile, PROFILE_SAMPLE_TYPE, message);
      }
  write_number (message, ID, 1);
  write_number (message, MAPPING_FILE,
                string_index (writer, mp_profile_count (profile, MP_PROGRAMS)
                                          ? mp_profile_program (profile, 0)
                                          : ""));
  for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_LINES;
       field++)
    write_number (message, field, true);
  write_message (&writer->profile, PROFILE_MAPPING, message);
  write_number (&writer->profile, PROFILE_DURATION,
                writer->view->totals->run_ms * 1000000);
}

/* Add to WRITER every function, and a location for every frame.  */

static void
write_frames (struct writer *writer)
{
  struct mp_profile *profile = writer->view->profile;
  mp_buffer *message = &writer->message;
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FUNCTIONS); i++)
    {
      struct mp_function function = mp_profile_function (profile, i);
      write_number (message, ID, i + 1);
      write_number (message, FUNCTION_NAME,
                    string_index (writer, function_name (writer->view, i)));
      /* pprof would demangle a name that equals its symbol, and drop
         <cut>.  */
      if (i >= MP_PSEUDO_FRAMES)
        write_number (message, FUNCTION_SYMBOL,
                      string_index (writer, function.name));
      write_number (message, FUNCTION_FILE,
                    string_index (writer, function.file));
      write_message (&writer->profile, PROFILE_FUNCTION, message);
    }
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FRAMES); i++)
    {
      struct mp_frame frame = mp_profile_frame (profile, i);
      write_number (message, ID, i + 1);
      write_number (message, LOCATION_MAPPING, 1);
      write_number (&writer->part, LINE_FUNCTION, frame.function + 1);
      write_number (&writer->part, LINE_NUMBER, frame.line);
      write_message (message, LOCATION_LINE, &writer->part);
      write_message (&writer->profile, PROFILE_LOCATION, message);
    }
}

/* Add ROW to WRITER as a sample.  */

static void
write_sample (struct writer *writer, const struct row *row)
{
  struct profile_view *view = writer->view;
  struct mp_context context = row_context (view, row);
  const uint64_t *counters = context.counters;
  const uint64_t values[] = { counters[MP_COUNT],
                              counters[MP_ACCESSES],
                              row->type == MP_COLD ? counters[MP_BYTES] : 0,
                              row->live,
                              row->idle,
                              counters[MP_PEAK_BYTES],
                              counters[MP_LEAKED_BYTES],
                              counters[MP_TEMPORARIES],
                              counters[MP_BYTES] };
  collapse_stack (view, context.stack, stack_end (view, &context));
  for (size_t i = 0; i < view->frames.length; i++)
    write_number (&writer->message, SAMPLE_LOCATION, view->frames.at[i] + 1);
  for (size_t i = 0; i < ARRAY_SIZE (values); i++)
    if (has_measure (view, i))
      write_number (&writer->message, SAMPLE_VALUE, values[i]);
  write_number (&writer->part, LABEL_KEY, string_index (writer, "type"));
  write_number (&writer->part, LABEL_STRING,
                string_index (writer, mp_type_name (row->type)));
  write_message (&writer->message, SAMPLE_LABEL, &writer->part);
  write_message (&writer->profile, PROFILE_SAMPLE, &writer->message);
}

/* Print BYTES in gzip's format.  */

static void
print_compressed (const mp_buffer *bytes)
{
  enum
  {
    GZIP_WRAPPER = 16,
    MEMORY_LEVEL = 8,
    CHUNK = 1 << 16
  };
  unsigned char chunk[CHUNK];
  z_stream stream = { .next_in = bytes->at };
  if (deflateInit2 (&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                    MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
      != Z_OK)
    xmalloc_failed (sizeof stream);
  for (int status = Z_OK; status == Z_OK;)
    {
      size_t left = bytes->length - stream.total_in;
      stream.avail_in = left < CHUNK ? left : CHUNK;
      stream.next_out = chunk;
      stream.avail_out = CHUNK;
      status = deflate (&stream, left <= CHUNK ? Z_FINISH : Z_NO_FLUSH);
      fwrite (chunk, 1, CHUNK - stream.avail_out, stdout);
    }
  deflateEnd (&stream);
}

void
print_pprof (struct profile_view *view, const char *measure)
{
  struct writer writer = { .view = view };
  write_header (&writer);
  if (measure)
    write_number (&writer.profile, PROFILE_DEFAULT_TYPE,
                  string_index (&writer, measure));
  write_frames (&writer);
  for (size_t i = 0; i < view->rows.length; i++)
    write_sample (&writer, &view->rows.at[i]);
  print_compressed (&writer.profile);
  MP_RELEASE (writer.profile);
  MP_RELEASE (writer.message);
  MP_RELEASE (writer.part);
  mp_string_pool_release (&writer.strings);
  mp_map_release (&writer.string_indices);
}

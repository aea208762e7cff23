/* SPDX-License-Identifier: GPL-3.0-or-later */
/* bytes.c -- read and write little-endian data.  */
#include "profile/support/bytes.h"
#include <assert.h>

uint32_t
mp_read_index (struct mp_cursor *cursor, size_t limit)
{
  uint32_t index = mp_read_u32 (cursor);
  cursor->failed |= index >= limit;
  return cursor->failed ? 0 : index;
}

uint32_t
mp_read_optional_index (struct mp_cursor *cursor, size_t limit)
{
  uint32_t index = mp_read_u32 (cursor);
  cursor->failed |= index != MP_NONE && index >= limit;
  return cursor->failed ? MP_NONE : index;
}

uint32_t
mp_read_count (struct mp_cursor *cursor, size_t record_size)
{
  assert (record_size > 0);
  uint32_t count = mp_read_u32 (cursor);
  cursor->failed |= count > (cursor->size - cursor->offset) / record_size;
  return cursor->failed ? 0 : count;
}

const char *
mp_read_string (struct mp_cursor *cursor)
{
  size_t length = strnlen ((const char *) cursor->data + cursor->offset,
                           cursor->size - cursor->offset);
  const unsigned char *string = mp_read_bytes (cursor, length + 1);
  return string ? (const char *) string : "";
}

void
mp_write_bytes (mp_buffer *buffer, const void *data, size_t size)
{
  if (!size)
    return;
  MP_RESERVE (*buffer, buffer->length + size);
  memcpy (buffer->at + buffer->length, data, size);
  buffer->length += size;
}

void
mp_write_u32 (mp_buffer *buffer, uint32_t value)
{
  value = htole32 (value);
  mp_write_bytes (buffer, &value, sizeof value);
}

void
mp_write_u64 (mp_buffer *buffer, uint64_t value)
{
  value = htole64 (value);
  mp_write_bytes (buffer, &value, sizeof value);
}

void
mp_write_string (mp_buffer *buffer, const char *string)
{
  mp_write_bytes (buffer, string, strlen (string) + 1);
}

char *
mp_vformat (const char *format, va_list arguments)
{
  char *text;
  if (vasprintf (&text, format, arguments) < 0)
    xmalloc_failed (strlen (format));
  return text;
}

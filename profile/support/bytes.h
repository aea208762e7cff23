/* SPDX-License-Identifier: GPL-3.0-or-later */
/* bytes.h -- read and write little-endian data.  */
#ifndef MEMPROF_PROFILE_SUPPORT_BYTES_H
#define MEMPROF_PROFILE_SUPPORT_BYTES_H

#include "profile/support/vec.h"
#include <endian.h>
#include <stdarg.h>
#include <string.h>

__BEGIN_DECLS

/* A position in untrusted bytes.  A read past the end yields zeros and sets
   FAILED, so that a parser need only check once for each record.  */
struct mp_cursor
{
  /* The bytes, which the cursor does not own.  */
  const unsigned char *data;
  /* Their number, and the offset of the next one to read.  */
  size_t size, offset;
  /* Whether a read went past the end or found an invalid value.  */
  bool failed;
};

/* Step CURSOR over SIZE bytes and return them, or NULL if it has fewer.  */

static inline const unsigned char *
mp_read_bytes (struct mp_cursor *cursor, uint64_t size)
{
  if (cursor->failed || size > cursor->size - cursor->offset)
    {
      cursor->failed = true;
      return NULL;
    }
  cursor->offset += size;
  return cursor->data + cursor->offset - size;
}

/* Read a 32-bit number from CURSOR.  */

static inline uint32_t
mp_read_u32 (struct mp_cursor *cursor)
{
  uint32_t value = 0;
  const unsigned char *bytes = mp_read_bytes (cursor, sizeof value);
  if (bytes)
    memcpy (&value, bytes, sizeof value);
  return le32toh (value);
}

/* Read a 64-bit number from CURSOR.  */

static inline uint64_t
mp_read_u64 (struct mp_cursor *cursor)
{
  uint64_t low = mp_read_u32 (cursor);
  return low | (uint64_t) mp_read_u32 (cursor) << 32;
}

/* Read an index from CURSOR, and fail unless it is below LIMIT.  */
extern uint32_t mp_read_index (struct mp_cursor *cursor, size_t limit);

/* Likewise, but also accept MP_NONE.  */
extern uint32_t mp_read_optional_index (struct mp_cursor *cursor,
                                        size_t limit);

/* Read a count from CURSOR, and fail unless that many records of at least
   RECORD_SIZE bytes can follow.  */
extern uint32_t mp_read_count (struct mp_cursor *cursor, size_t record_size);

/* Read a NUL-terminated string from CURSOR.  Return "" on failure.  */
extern const char *mp_read_string (struct mp_cursor *cursor);

typedef MP_VEC (unsigned char) mp_buffer;

/* Append a value to BUFFER.  A string is written with its terminating NUL.  */
extern void mp_write_bytes (mp_buffer *buffer, const void *data, size_t size);
extern void mp_write_u32 (mp_buffer *buffer, uint32_t value);
extern void mp_write_u64 (mp_buffer *buffer, uint64_t value);
extern void mp_write_string (mp_buffer *buffer, const char *string);

/* Return FORMAT formatted with ARGUMENTS, in memory that the caller frees.
   libiberty's xvasprintf is not used because it misreads the arguments after a
   "%zu".  */
extern char *mp_vformat (const char *format, va_list arguments)
    __attribute__ ((format (printf, 1, 0)));

__END_DECLS

#endif

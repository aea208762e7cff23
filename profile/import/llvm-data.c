/* SPDX-License-Identifier: GPL-3.0-or-later */
/* llvm-data.c -- read the profile of static data in LLVM's indexed format.  */

#include "profile/import/llvm-import.h"

#include <zlib.h>

enum
{
  /* zlib compresses no better.  */
  MAX_RATIO = 1032,
  RECORD_BYTES = 25,
  LOCATION_BYTES = 12
};

static uint64_t
read_leb128 (struct mp_cursor *cursor)
{
  uint64_t value = 0;
  const unsigned char *byte;
  for (int shift = 0; shift < 64 && (byte = mp_read_bytes (cursor, 1));
       shift += 7)
    {
      value |= (uint64_t) (*byte & 0x7f) << shift;
      if (*byte < 0x80)
        break;
    }
  return value;
}

uint64_t
mp_llvm_read_count (struct mp_cursor *cursor, size_t size)
{
  uint64_t count = mp_read_u64 (cursor);
  cursor->failed |= count > (cursor->size - cursor->offset) / size;
  return cursor->failed ? 0 : count;
}

/* Return the joined strings at CURSOR, which the caller frees.  */

static char *
read_strings (struct mp_cursor *cursor)
{
  uint64_t length = mp_read_u64 (cursor);
  struct mp_cursor part = { .data = mp_read_bytes (cursor, length),
                            .size = length,
                            .failed = cursor->failed };
  mp_read_bytes (cursor, -length % 8);
  uint64_t plain = length ? read_leb128 (&part) : 0;
  uint64_t packed = length ? read_leb128 (&part) : 0;
  const unsigned char *bytes = mp_read_bytes (&part, packed ? packed : plain);
  cursor->failed |= part.failed || (packed && plain / MAX_RATIO > packed);
  char *text = XCNEWVEC (char, cursor->failed ? 1 : plain + 1);
  if (!cursor->failed && packed)
    cursor->failed
        = uncompress ((Bytef *) text, &(uLongf){ plain }, bytes, packed)
          != Z_OK;
  else if (!cursor->failed)
    memcpy (text, bytes, plain);
  return text;
}

void
mp_llvm_read_variables (struct mp_llvm_import *import,
                        struct mp_cursor *cursor)
{
  uint64_t indexed = mp_read_u64 (cursor);
  mp_read_u64 (cursor);
  char *text = read_strings (cursor);
  MP_VEC (const char *) names = { 0 };
  char *rest = text;
  do
    MP_PUSH (names, strsep (&rest, "\1"));
  while (rest);
  for (uint64_t i = indexed; i < names.length; i++)
    mp_llvm_variable (import, names.at[i], 0);
  /* String literals have only hashes, and are left out.  */
  mp_read_bytes (cursor, mp_llvm_read_count (cursor, 8) * 8);
  for (uint64_t count = mp_llvm_read_count (cursor, RECORD_BYTES); count;
       count--)
    {
      uint64_t index = mp_read_u64 (cursor);
      const unsigned char *is_hash = mp_read_bytes (cursor, 1);
      uint64_t samples = mp_read_u64 (cursor);
      mp_read_bytes (cursor, mp_llvm_read_count (cursor, LOCATION_BYTES)
                                 * LOCATION_BYTES);
      cursor->failed |= is_hash && !*is_hash && index >= names.length;
      if (!cursor->failed && is_hash && !*is_hash && samples)
        mp_llvm_variable (import, names.at[index], samples);
    }
  MP_RELEASE (names);
  free (text);
}

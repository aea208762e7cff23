/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hash.c -- GUIDs and quick hashes.  */
#include "profile/support/hash.h"
#include "profile/support/bytes.h"
#include "profile/support/map.h"
#include <md5.h>

uint64_t
mp_guid (const char *name)
{
  unsigned char digest[MD5_DIGEST_LENGTH];
  MD5_CTX md5;
  MD5Init (&md5);
  MD5Update (&md5, (const uint8_t *) name, strlen (name));
  MD5Final (digest, &md5);
  struct mp_cursor cursor = { .data = digest, .size = sizeof digest };
  return mp_read_u64 (&cursor);
}

uint64_t
mp_hash_bytes (const void *data, size_t size)
{
  struct mp_cursor cursor = { .data = data, .size = size };
  uint64_t hash = size;
  uint64_t tail = 0;
  for (size_t i = 0; i < size / 8; i++)
    hash = mp_mix (hash, mp_read_u64 (&cursor));
  for (size_t i = cursor.offset; i < size; i++)
    tail = tail << 8 | cursor.data[i];
  return mp_mix (hash, tail);
}

uint64_t
mp_hash_string (const char *string)
{
  return mp_hash_bytes (string, strlen (string));
}

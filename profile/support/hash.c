/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hash.c -- GUIDs, fast hashes and BLAKE3.  */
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

/* The rest of this file is unkeyed BLAKE3, for which Debian 12 has no
   library.  */

enum
{
  BLOCK_BYTES = 64,
  CHUNK_BYTES = 1024,
  ROUNDS = 7
};
enum
{
  CHUNK_START = 1,
  CHUNK_END = 2,
  PARENT = 4,
  ROOT = 8
};

static const uint32_t initial_value[8]
    = { 0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19 };

/* Return X rotated right by BITS.  */

static inline uint32_t
rotate (uint32_t x, int bits)
{
  return x >> bits | x << (32 - bits);
}

/* Mix the two message words at PAIR into the words A to D of STATE.  */

static inline void
quarter_round (uint32_t *state, int a, int b, int c, int d,
               const uint32_t *pair)
{
  state[a] += state[b] + pair[0];
  state[d] = rotate (state[d] ^ state[a], 16);
  state[c] += state[d];
  state[b] = rotate (state[b] ^ state[c], 12);
  state[a] += state[b] + pair[1];
  state[d] = rotate (state[d] ^ state[a], 8);
  state[c] += state[d];
  state[b] = rotate (state[b] ^ state[c], 7);
}

/* Advance the chaining value CHAIN over BLOCK, which holds LENGTH bytes of
   the chunk numbered CHUNK and has the domain FLAGS.  Clobber BLOCK.  */

static void
compress (uint32_t chain[8], uint32_t block[16], uint64_t chunk,
          uint32_t length, uint32_t flags)
{
  static const unsigned char shuffle[16]
      = { 2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8 };
  uint32_t state[16] = { [12] = (uint32_t) chunk, chunk >> 32, length, flags };
  memcpy (state, chain, 8 * sizeof *state);
  memcpy (state + 8, initial_value, 4 * sizeof *state);

  for (int round = 0; round < ROUNDS; round++)
    {
      quarter_round (state, 0, 4, 8, 12, block);
      quarter_round (state, 1, 5, 9, 13, block + 2);
      quarter_round (state, 2, 6, 10, 14, block + 4);
      quarter_round (state, 3, 7, 11, 15, block + 6);
      quarter_round (state, 0, 5, 10, 15, block + 8);
      quarter_round (state, 1, 6, 11, 12, block + 10);
      quarter_round (state, 2, 7, 8, 13, block + 12);
      quarter_round (state, 3, 4, 9, 14, block + 14);
      uint32_t shuffled[16];
      for (int i = 0; i < 16; i++)
        shuffled[i] = block[shuffle[i]];
      memcpy (block, shuffled, sizeof shuffled);
    }
  for (int i = 0; i < 8; i++)
    chain[i] = state[i] ^ state[i + 8];
}

/* Set CHAIN to the chaining value of the SIZE bytes at DATA, which start at
   the chunk numbered CHUNK.  ROOT_FLAG is ROOT if they are all the input.  */

static void
hash_tree (uint32_t chain[8], const unsigned char *data, size_t size,
           uint64_t chunk, uint32_t root_flag)
{
  uint32_t block[16];
  memcpy (chain, initial_value, sizeof initial_value);
  if (size > CHUNK_BYTES)
    {
      size_t left = CHUNK_BYTES;
      while (2 * left < size)
        left *= 2;
      hash_tree (block, data, left, chunk, 0);
      hash_tree (block + 8, data + left, size - left,
                 chunk + left / CHUNK_BYTES, 0);
      compress (chain, block, 0, BLOCK_BYTES, PARENT | root_flag);
      return;
    }

  for (size_t done = 0; done == 0 || done < size; done += BLOCK_BYTES)
    {
      bool last = size - done <= BLOCK_BYTES;
      size_t length = last ? size - done : BLOCK_BYTES;
      memset (block, 0, sizeof block);
      if (length)
        memcpy (block, data + done, length);
      for (int i = 0; i < 16; i++)
        block[i] = le32toh (block[i]);
      compress (chain, block, chunk, length,
                (done ? 0 : CHUNK_START) | (last ? CHUNK_END | root_flag : 0));
    }
}

uint64_t
mp_blake3 (const void *data, size_t size)
{
  uint32_t chain[8];
  hash_tree (chain, data, size, 0, ROOT);
  return chain[0] | (uint64_t) chain[1] << 32;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* string-pool.c -- a pool that holds each string once.  */
#include "profile/support/string-pool.h"
#include "profile/support/hash.h"

uint32_t
mp_string_pool_intern (struct mp_string_pool *pool, const char *string)
{
  uint32_t next_index = pool->bytes.length;
  for (uint64_t key = mp_hash_string (string);; key++)
    {
      uint32_t offset = mp_map_intern (&pool->offsets, key, next_index);
      if (offset == next_index)
        mp_write_string (&pool->bytes, string);
      if (!strcmp (mp_string_pool_get (pool, offset), string))
        return offset;
    }
}

void
mp_string_pool_release (struct mp_string_pool *pool)
{
  MP_RELEASE (pool->bytes);
  mp_map_release (&pool->offsets);
}

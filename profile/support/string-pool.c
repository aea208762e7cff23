/* pool.c -- a pool that holds each string once.  */
#include "profile/pool.h"
#include "profile/hash.h"

uint32_t
mp_pool_intern (struct mp_pool *pool, const char *string)
{
  uint32_t fresh = pool->bytes.length;
  for (uint64_t key = mp_hash_string (string);; key++)
    {
      uint32_t offset = mp_map_intern (&pool->offsets, key, fresh);
      if (offset == fresh)
        mp_write_string (&pool->bytes, string);
      if (!strcmp (mp_pool_string (pool, offset), string))
        return offset;
    }
}

void
mp_pool_release (struct mp_pool *pool)
{
  MP_RELEASE (pool->bytes);
  mp_map_release (&pool->offsets);
}

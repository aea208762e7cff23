/* pool.h -- a pool that holds each string once.  */
#ifndef MEMPROF_POOL_H
#define MEMPROF_POOL_H

#include "profile/bytes.h"
#include "profile/map.h"

__BEGIN_DECLS

/* All zeros is the empty pool.  */
struct mp_pool
{
  mp_buffer bytes;
  struct mp_map offsets;
};

/* Return the offset of STRING in POOL, adding it if it is new.  */
extern uint32_t mp_pool_intern (struct mp_pool *pool, const char *string);

/* Return the string at OFFSET of POOL, valid until the next addition.  */

static inline const char *
mp_pool_string (const struct mp_pool *pool, uint32_t offset)
{
  return (const char *) pool->bytes.at + offset;
}

/* Empty POOL and free its memory.  */
extern void mp_pool_release (struct mp_pool *pool);

__END_DECLS

#endif

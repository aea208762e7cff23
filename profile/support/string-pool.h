/* SPDX-License-Identifier: GPL-3.0-or-later */
/* string-pool.h -- a pool that holds each string once.  */
#ifndef MEMPROF_PROFILE_SUPPORT_STRING_POOL_H
#define MEMPROF_PROFILE_SUPPORT_STRING_POOL_H

#include "profile/support/bytes.h"
#include "profile/support/map.h"

__BEGIN_DECLS

/* A set of strings, each identified by its offset.  All zeros is the empty
   pool.  */
struct mp_string_pool
{
  /* The NUL-terminated strings, one after another.  */
  mp_buffer bytes;
  /* Maps a string's hash to its offset.  After a collision the next key is
     tried.  */
  struct mp_map offsets;
};

/* Return the offset of STRING in POOL, adding it if it is new.  */
extern uint32_t mp_string_pool_intern (struct mp_string_pool *pool,
                                       const char *string);

/* Return the string at OFFSET of POOL, valid until the next addition.  */

static inline const char *
mp_string_pool_get (const struct mp_string_pool *pool, uint32_t offset)
{
  return (const char *) pool->bytes.at + offset;
}

/* Empty POOL and free its memory.  */
extern void mp_string_pool_release (struct mp_string_pool *pool);

__END_DECLS

#endif

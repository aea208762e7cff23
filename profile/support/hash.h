/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hash.h -- the hashes that identify functions and contexts.  */
#ifndef MEMPROF_PROFILE_SUPPORT_HASH_H
#define MEMPROF_PROFILE_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

/* Return LLVM's GUID of the function with the linkage name NAME: the first
   eight bytes of its MD5, little-endian.  */
extern uint64_t mp_guid (const char *name);

/* Return the GUID under which a profile has the loads of that function.  */

static inline uint64_t
mp_loads_guid (const char *name)
{
  return ~mp_guid (name);
}

/* Return the first eight bytes, little-endian, of the BLAKE3 hash of the
   SIZE bytes at DATA.  LLVM makes its stack and context ids this way.  */
extern uint64_t mp_blake3 (const void *data, size_t size);

/* Return a fast, non-cryptographic hash of the SIZE bytes at DATA.  */
extern uint64_t mp_hash_bytes (const void *data, size_t size);

/* Return a fast, non-cryptographic hash of STRING.  */
extern uint64_t mp_hash_string (const char *string);

__END_DECLS

#endif

/* SPDX-License-Identifier: MIT */
/* mallocx-flags.h -- decode the flags of jemalloc's mallocx and its kin.  Its
   header only encodes them, but thereby fixes them in every caller.  */
#ifndef MEMPROF_RUNTIME_COMMON_MALLOCX_FLAGS_H
#define MEMPROF_RUNTIME_COMMON_MALLOCX_FLAGS_H

#include <stdbool.h>
#include <stddef.h>

enum
{
  MP_MALLOCX_LG_ALIGN_MASK = 0x3f,
  MP_MALLOCX_ZERO = 0x40
};

/* Return the alignment that FLAGS ask for.  */

static inline size_t
mp_flags_alignment (int flags)
{
  return (size_t) 1 << (flags & MP_MALLOCX_LG_ALIGN_MASK);
}

/* Return whether FLAGS name an arena or a cache.  */

static inline bool
mp_flags_choose_source (int flags)
{
  return flags & ~(MP_MALLOCX_LG_ALIGN_MASK | MP_MALLOCX_ZERO);
}

#endif

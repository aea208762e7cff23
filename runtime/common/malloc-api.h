/* SPDX-License-Identifier: MIT */
/* malloc-api.h -- the C library's rules for its allocation functions, for a
   library that defines mp_allocate and mp_reallocate.  */
#ifndef MEMPROF_RUNTIME_COMMON_MALLOC_API_H
#define MEMPROF_RUNTIME_COMMON_MALLOC_API_H

#include "profile/format/abi.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"
#include <errno.h>

#pragma GCC visibility push(hidden)

/* The alignment that malloc guarantees.  */
#define MP_MALLOC_ALIGNMENT 16

/* Return SIZE bytes at ALIGNMENT, a power of two, for a request with HINT;
   zeroed if CLEAR.  On failure set errno and return NULL.  */
extern void *mp_allocate (size_t size, size_t alignment, unsigned hint,
                          bool clear);

/* Do as realloc with PTR and SIZE, for a request with HINT.  */
extern void *mp_reallocate (void *ptr, size_t size, unsigned hint);

/* Apply X to each name by which the C library allocates or frees a block, or
   reports on its heap.  */
/* clang-format off */
#define MP_MALLOC_SYMBOLS(X) \
  X (malloc) X (calloc) X (realloc) X (reallocarray) X (memalign) \
  X (aligned_alloc) X (posix_memalign) X (valloc) X (pvalloc) X (free) \
  X (free_sized) X (free_aligned_sized) X (cfree) X (malloc_usable_size) \
  X (__libc_malloc) X (__libc_calloc) X (__libc_realloc) X (__libc_memalign) \
  X (__libc_valloc) X (__libc_pvalloc) X (__libc_free) X (malloc_trim) \
  X (mallopt) X (mallinfo) X (mallinfo2) X (malloc_stats) X (malloc_info)
/* clang-format on */

/* Return the hint that an unhinted request of SIZE and ALIGNMENT gets.  */

static inline unsigned
mp_request_hint (size_t size, size_t alignment)
{
  return MP_UNLIKELY (mp_has_thread_hint ())
             ? mp_take_thread_hint (size, alignment)
             : MP_NO_HINT;
}

/* Return COUNT * SIZE, or SIZE_MAX if that overflows.  */

static inline size_t
mp_saturating_product (size_t count, size_t size)
{
  size_t total;
  return __builtin_mul_overflow (count, size, &total) ? SIZE_MAX : total;
}

#pragma GCC visibility pop

#endif

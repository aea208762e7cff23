/* SPDX-License-Identifier: MIT */
/* forward.h -- pass a hinted request to the function that the unhinted call
   would have reached.

   Only the linker knows which function that is: it may be a hidden operator
   new, or a wrapper that --wrap has put in place.  So the caller passes the
   address of the unhinted function as PLAIN, and the hint is stored as a
   one-shot hint until our malloc reads it.  The function that frees the memory
   then always matches the one that allocated it.  */
#ifndef MEMPROF_RUNTIME_COMMON_FORWARD_H
#define MEMPROF_RUNTIME_COMMON_FORWARD_H

#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"

/* Apply X to each function: its return type, name, the size that it
   asks for, its family, whether an unhinted call means notcold, its arguments
   and its parameters.  */
/* clang-format off */
#define MP_FOR_EACH_FORWARDER(X) \
  X (void *, malloc, size, MP_MALLOC_FAMILY, true, \
     (size), size_t size) \
  X (void *, calloc, (count * size), MP_MALLOC_FAMILY, true, \
     (count, size), size_t count, size_t size) \
  X (void *, realloc, size, MP_MALLOC_FAMILY, !ptr, \
     (ptr, size), void *ptr, size_t size) \
  X (void *, aligned_alloc, size, MP_MALLOC_FAMILY, true, \
     (alignment, size), size_t alignment, size_t size) \
  X (int, posix_memalign, size, MP_MALLOC_FAMILY, true, \
     (ptr, alignment, size), void **ptr, size_t alignment, size_t size) \
  X (void *, new, size, MP_NEW_FAMILY, true, \
     (size), size_t size) \
  X (void *, new_nothrow, size, MP_NEW_FAMILY, true, \
     (size, tag), size_t size, const void *tag) \
  X (void *, new_aligned, size, MP_NEW_FAMILY, true, \
     (size, alignment), size_t size, size_t alignment) \
  X (void *, new_aligned_nothrow, size, MP_NEW_FAMILY, true, \
     (size, alignment, tag), size_t size, size_t alignment, const void *tag)
/* clang-format on */

/* HINT may have the bit MP_HINT_ALIGN_8.  The exported names are weak aliases
   of the others, so that a library can put a faster path in front.  */
#define MP_DECLARE_FORWARDER(type, name, size, family, skippable, arguments,  \
                             ...)                                             \
  extern __attribute__ ((visibility ("hidden"))) type mp_forward_##name (     \
      __VA_ARGS__, unsigned hint, type (*plain) (__VA_ARGS__));               \
  extern MP_EXPORT __typeof__ (mp_forward_##name) __memprof_forward_##name;
MP_FOR_EACH_FORWARDER (MP_DECLARE_FORWARDER)

#endif

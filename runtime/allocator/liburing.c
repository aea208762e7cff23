/* SPDX-License-Identifier: MIT */
/* liburing.c -- see the buffers that a program registers through liburing,
   which makes its system calls by itself.  This works where the allocator is
   preloaded.  The names have versions that no link can pick, so that no
   program takes us for liburing.  */

#include "runtime/common/io-uring.h"

#include <dlfcn.h>
#include <errno.h>

/* Define the function NAME of VERSION, with PARAMETERS that include BUFFERS
   and COUNT.  It passes ARGUMENTS on.  */
/* clang-format off */
#define REGISTER(name, version, parameters, arguments)                        \
  extern MP_EXPORT int mp_##name parameters;                                  \
  __asm__(".symver mp_" #name "," #name "@" version);                         \
  int mp_##name parameters                                                    \
  {                                                                           \
    __typeof__ (mp_##name) *next = dlvsym (RTLD_NEXT, #name, version);        \
    /* A module may have loaded liburing for itself alone.  */                \
    void *library                                                             \
        = next ? NULL : dlopen ("liburing.so.2", RTLD_LAZY | RTLD_NOLOAD);    \
    if (library)                                                              \
      next = dlvsym (library, #name, version);                                \
    __memprof_kernel_buffers (buffers, count);                                \
    return next ? next arguments : -ENOSYS;                                   \
  }

REGISTER (io_uring_register_buffers, "LIBURING_2.0",
          (void *ring, const struct iovec *buffers, unsigned count),
          (ring, buffers, count))
REGISTER (io_uring_register_buffers_tags, "LIBURING_2.1",
          (void *ring, const struct iovec *buffers, const void *tags, unsigned count),
          (ring, buffers, tags, count))
REGISTER (io_uring_register_buffers_update_tag, "LIBURING_2.1",
          (void *ring, unsigned first, const struct iovec *buffers, const void *tags, unsigned count),
          (ring, first, buffers, tags, count))
/* clang-format on */

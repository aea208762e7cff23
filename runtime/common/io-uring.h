/* SPDX-License-Identifier: MIT */
/* io-uring.h -- see the buffers that a program registers with io_uring.  */

#ifndef MEMPROF_RUNTIME_COMMON_IO_URING_H
#define MEMPROF_RUNTIME_COMMON_IO_URING_H

#include "runtime/common/support/macros.h"
#include <stddef.h>
#include <sys/uio.h>

#pragma GCC visibility push(hidden)

/* Each library defines this.  The kernel is about to pin the SIZE bytes at
   START.  */
extern void mp_note_kernel_buffer (void *start, size_t size);

/* Call that for each of the COUNT BUFFERS.  The plugin puts this before the
   calls of liburing in a profiling build.  */
extern MP_EXPORT void __memprof_kernel_buffers (const struct iovec *buffers,
                                                unsigned count);

#pragma GCC visibility pop

#endif

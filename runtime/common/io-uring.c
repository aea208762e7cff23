/* SPDX-License-Identifier: MIT */
/* io-uring.c -- see the buffers that a program registers with io_uring.
   glibc has no function for that, so programs call syscall, or liburing.  */

#include "runtime/common/io-uring.h"

#include "runtime/common/support/interpose.h"

#include <errno.h>
#include <linux/io_uring.h>
#include <sys/syscall.h>
#include <sys/uio.h>

extern long MP_REAL_NAME (syscall) (long number, ...) MP_EXPORT;

void
__memprof_kernel_buffers (const struct iovec *buffers, unsigned count)
{
  int saved_errno = errno;
  for (unsigned i = 0; buffers && i < count; i++)
    mp_note_kernel_buffer (buffers[i].iov_base, buffers[i].iov_len);
  errno = saved_errno;
}

/* Note the buffers of io_uring_register with OPCODE, DATA and COUNT.  */

static void
note_registration (unsigned opcode, const void *data, unsigned count)
{
  const struct io_uring_rsrc_register *all = data;
  const struct io_uring_rsrc_update2 *some = data;
  /* The top bit only says how the ring is named.  */
  opcode &= ~(1U << 31);
  if (opcode == IORING_REGISTER_BUFFERS)
    __memprof_kernel_buffers (data, count);
  else if (opcode == IORING_REGISTER_BUFFERS2 && data && count == sizeof *all)
    __memprof_kernel_buffers ((const void *) all->data, all->nr);
  else if (opcode == IORING_REGISTER_BUFFERS_UPDATE && data
           && count == sizeof *some)
    __memprof_kernel_buffers ((const void *) some->data, some->nr);
}

/* Like the C library's, this takes six arguments whatever the caller has.  It
   must end in a tail call, since the call may return on another stack.  */

extern MP_TAIL_CALLS MP_EXPORT long
intercept_syscall (long number, long a, long b, long c, long d, long e,
                   long f) __asm__(MP_STRING (MP_WRAPPER_NAME (syscall)));

long
intercept_syscall (long number, long a, long b, long c, long d, long e, long f)
{
  if (MP_UNLIKELY (number == SYS_io_uring_register))
    note_registration (b, (const void *) c, d);
  return MP_REAL (syscall) (number, a, b, c, d, e, f);
}

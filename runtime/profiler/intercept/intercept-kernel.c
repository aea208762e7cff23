/* SPDX-License-Identifier: MIT */
/* intercept-kernel.c -- note the blocks that become stacks, or that the
   kernel goes on using.  Few of their accesses show in any sample.  */

#include "runtime/common/io-uring.h"
#include "runtime/profiler/intercept/count-accesses.h"

#include <aio.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/socket.h>

void
mp_note_kernel_buffer (void *start, size_t size)
{
  if (size)
    mp_mark_unseen (start);
}

static void
mark_vector (const struct iovec *vector, size_t count)
{
  for (size_t i = 0; i < count; i++)
    mp_note_kernel_buffer (vector[i].iov_base, vector[i].iov_len);
}

static void
mark_messages (const struct mmsghdr *messages, int count)
{
  for (int i = 0; i < count; i++)
    mark_vector (messages[i].msg_hdr.msg_iov, messages[i].msg_hdr.msg_iovlen);
}

/* Each reads its arguments only once the kernel has accepted them.  */
/* clang-format off */
COUNT_AFTER (int, sigaltstack, (const stack_t *stack, stack_t *old), (stack, old),
             if (!result && stack && !(stack->ss_flags & SS_DISABLE))
               mp_mark_unseen (stack->ss_sp))
COUNT_BEFORE (int, pthread_attr_setstack, (pthread_attr_t *a, void *stack, size_t n),
              (a, stack, n), mp_mark_unseen (stack))
COUNT_AFTER (ssize_t, vmsplice, (int fd, const struct iovec *v, size_t n, unsigned flags),
             (fd, v, n, flags), if (result > 0) mark_vector (v, n))
COUNT_AFTER (int, sendmmsg, (int fd, struct mmsghdr *m, unsigned n, int flags),
             (fd, m, n, flags), mark_messages (m, result))
COUNT_AFTER (int, recvmmsg, (int fd, struct mmsghdr *m, unsigned n, int flags, struct timespec *t),
             (fd, m, n, flags, t), mark_messages (m, result))
COUNT_BEFORE (int, epoll_wait, (int fd, struct epoll_event *events, int n, int ms),
              (fd, events, n, ms), mp_mark_unseen (events))
#define ASYNCHRONOUS(name) \
  COUNT_BEFORE (int, name, (struct aiocb *request), (request), \
                mp_mark_unseen ((const void *) request->aio_buf))
ASYNCHRONOUS (aio_read)
ASYNCHRONOUS (aio_read64)
ASYNCHRONOUS (aio_write)
ASYNCHRONOUS (aio_write64)
/* clang-format on */

/* SPDX-License-Identifier: MIT */
/* intercept-io.c -- count the accesses of the C library's I/O functions to
   their callers' buffers.  */
#undef _FORTIFY_SOURCE
#include "runtime/profiler/intercept/count-accesses.h"
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>

/* Count the bytes that a call reports as DONE, of the SIZE at ADDRESS.  With
   MSG_TRUNC it may report more than there are.  */

static inline void
touch_transferred (const void *address, size_t size, ssize_t done)
{
  if (done > 0)
    touch (address, size < (size_t) done ? size : (size_t) done);
}

/* Likewise for the COUNT buffers of VECTOR.  */

static void
touch_vector (const struct iovec *vector, size_t count, ssize_t done)
{
  for (; count && done > 0; count--, done -= (ssize_t) vector++->iov_len)
    touch_transferred (vector->iov_base, vector->iov_len, done);
}

/* clang-format off */
#define TRANSFER(name, parameters, arguments) \
  COUNT_AFTER (ssize_t, name, (int fd, UNWRAP parameters), \
               (fd, UNWRAP arguments), touch_transferred (a, n, result))
#define RECEIVE(name, parameters, arguments) \
  TRANSFER (name, (void *a, size_t n, UNWRAP parameters), \
            (a, n, UNWRAP arguments)) \
  TRANSFER (__##name##_chk, \
            (void *a, size_t n, size_t capacity, UNWRAP parameters), \
            (a, n, capacity, UNWRAP arguments))
#define READ_AT(name, offset) \
  TRANSFER (name, (void *a, size_t n, offset x), (a, n, x)) \
  TRANSFER (__##name##_chk, (void *a, size_t n, offset x, size_t capacity), \
            (a, n, x, capacity))
TRANSFER (read, (void *a, size_t n), (a, n))
TRANSFER (__read_chk, (void *a, size_t n, size_t capacity), (a, n, capacity))
READ_AT (pread, off_t)
READ_AT (pread64, off64_t)
RECEIVE (recv, (int flags), (flags))
RECEIVE (recvfrom, (int flags, struct sockaddr *peer, socklen_t *length),
         (flags, peer, length))
TRANSFER (write, (const void *a, size_t n), (a, n))
TRANSFER (pwrite, (const void *a, size_t n, off_t x), (a, n, x))
TRANSFER (pwrite64, (const void *a, size_t n, off64_t x), (a, n, x))
TRANSFER (send, (const void *a, size_t n, int flags), (a, n, flags))
TRANSFER (sendto, (const void *a, size_t n, int flags,
                   const struct sockaddr *peer, socklen_t length),
          (a, n, flags, peer, length))

#define TRANSFER_VECTOR(name, parameters, arguments) \
  COUNT_AFTER (ssize_t, name, \
               (int fd, const struct iovec *v, UNWRAP parameters), \
               (fd, v, UNWRAP arguments), touch_vector (v, n, result))
#define READ_AND_WRITE(prefix, suffix, parameters, arguments) \
  TRANSFER_VECTOR (prefix##readv##suffix, parameters, arguments) \
  TRANSFER_VECTOR (prefix##writev##suffix, parameters, arguments)
READ_AND_WRITE (, , (int n), (n))
READ_AND_WRITE (p, , (int n, off_t x), (n, x))
READ_AND_WRITE (p, 64, (int n, off64_t x), (n, x))
READ_AND_WRITE (p, 2, (int n, off_t x, int flags), (n, x, flags))
READ_AND_WRITE (p, 64v2, (int n, off64_t x, int flags), (n, x, flags))

/* After a failure, the message may not be there to read.  */
#define TRANSFER_MESSAGE(name, message) \
  COUNT_AFTER (ssize_t, name, (int fd, message m, int flags), (fd, m, flags), \
               if (result > 0) \
                 touch_vector (m->msg_iov, m->msg_iovlen, result))
TRANSFER_MESSAGE (recvmsg, struct msghdr *)
TRANSFER_MESSAGE (sendmsg, const struct msghdr *)

#define STREAM(suffix) \
  COUNT_AFTER (size_t, fread##suffix, \
               (void *a, size_t size, size_t n, FILE *f), (a, size, n, f), \
               touch (a, result * size)) \
  COUNT_AFTER (size_t, __fread##suffix##_chk, \
               (void *a, size_t capacity, size_t size, size_t n, FILE *f), \
               (a, capacity, size, n, f), touch (a, result * size)) \
  COUNT_AFTER (size_t, fwrite##suffix, \
               (const void *a, size_t size, size_t n, FILE *f), \
               (a, size, n, f), touch (a, result * size)) \
  COUNT_AFTER (char *, fgets##suffix, (char *a, int n, FILE *f), (a, n, f), \
               if (result) touch (a, string_bytes (a, n))) \
  COUNT_AFTER (char *, __fgets##suffix##_chk, \
               (char *a, size_t capacity, int n, FILE *f), \
               (a, capacity, n, f), \
               if (result) touch (a, string_bytes (a, n))) \
  COUNT_BEFORE (int, fputs##suffix, (const char *a, FILE *f), (a, f), \
                touch (a, string_bytes (a, PTRDIFF_MAX)))
STREAM ()
STREAM (_unlocked)
COUNT_BEFORE (int, puts, (const char *a), (a),
              touch (a, string_bytes (a, PTRDIFF_MAX)))

#define READ_LINE(name, parameters, arguments) \
  COUNT_AFTER (ssize_t, name, (char **a, size_t *n, UNWRAP parameters), \
               (a, n, UNWRAP arguments), \
               if (result > 0) touch (*a, result + 1))
READ_LINE (getline, (FILE *f), (f))
READ_LINE (getdelim, (int c, FILE *f), (c, f))
READ_LINE (__getdelim, (int c, FILE *f), (c, f))
/* clang-format on */

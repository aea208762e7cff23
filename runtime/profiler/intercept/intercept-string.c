/* SPDX-License-Identifier: MIT */
/* intercept-string.c -- count the accesses of the C library's string and I/O
   functions, whichever code calls them.  Each 8 bytes, rounded up, count as
   one access.  */
#undef _FORTIFY_SOURCE
#include "profile/format/raw.h"
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/heap/sample.h"
#include "runtime/profiler/state/tls.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

/* Count the accesses to the SIZE bytes at ADDRESS.  */

static inline void
touch (const void *address, size_t size)
{
  int64_t counter = (int64_t) (__memprof_thread_v1[MP_TLS_SAMPLING_COUNTER]
                               - (size + 7) / 8);
  if (MP_UNLIKELY (counter < 0))
    counter = mp_sample_bytes ((uintptr_t) address, size, counter);
  __memprof_thread_v1[MP_TLS_SAMPLING_COUNTER] = counter;
}

/* Count SIZE bytes at both FIRST and SECOND.  */

static inline void
touch_both (const void *first, const void *second, size_t size)
{
  touch (first, size);
  touch (second, size);
}

/* Count the bytes at ADDRESS that a system call reports as DONE.  */

static inline void
touch_transferred (const void *address, ssize_t done)
{
  if (done > 0)
    touch (address, done);
}

/* Likewise for the buffers of VECTOR.  */

static void
touch_vector (const struct iovec *vector, ssize_t done)
{
  for (; done > 0; done -= (ssize_t) vector++->iov_len)
    touch (vector->iov_base,
           vector->iov_len < (size_t) done ? vector->iov_len : (size_t) done);
}

/* Return the bytes of STRING with its NUL, but at most LIMIT.  */

static inline size_t
string_bytes (const char *string, size_t limit)
{
  size_t length = MP_NEXT (strnlen) (string, limit);
  return length + (length < limit);
}

/* Return how many bytes a comparison of A and B reads, at most LIMIT.  FOLD
   ignores case.  */

static inline size_t
compared_bytes (const char *a, const char *b, size_t limit, bool fold)
{
  size_t i = 0;
  while (i < limit && a[i]
         && (a[i] == b[i]
             || (fold
                 && tolower ((unsigned char) a[i])
                        == tolower ((unsigned char) b[i]))))
    i++;
  return i + (i < limit);
}

/* Return how many bytes a search from START read that ended at FOUND, or else
   went over all SIZE.  */

static inline size_t
searched_bytes (const void *start, const void *found, size_t size)
{
  return found ? (size_t) ((const char *) found - (const char *) start) + 1
               : size;
}

/* Define the function NAME with TYPE and PARAMETERS.  It passes ARGUMENTS on,
   and does COUNTING before that, or after it with the "result".  The
   parentheses are for glibc 2.43, where strchr and others are macros.  */
#define COUNT_BEFORE(type, name, parameters, arguments, counting)             \
  extern MP_EXPORT type (name) parameters;                                    \
  type (name) parameters                                                      \
  {                                                                           \
    counting;                                                                 \
    return MP_NEXT (name) arguments;                                          \
  }
#define COUNT_AFTER(type, name, parameters, arguments, counting)              \
  extern MP_EXPORT type (name) parameters;                                    \
  type (name) parameters                                                      \
  {                                                                           \
    type result = MP_NEXT (name) arguments;                                   \
    counting;                                                                 \
    return result;                                                            \
  }

/* Like COUNT_BEFORE, for the busiest functions, which pass over "n" bytes at
   "a" and, if COUNTING is 2, at "b".  Between samples they need no stack
   frame.  */
#define COUNT_MEMORY(type, name, parameters, arguments, counting)             \
  extern MP_EXPORT type (name) parameters;                                    \
  MP_DEFINE_NEXT (next_##name, name);                                         \
  static __attribute__ ((noinline)) type sample_##name parameters             \
  {                                                                           \
    TOUCH_BUFFERS_##counting;                                                 \
    return ((__typeof__ (name) *) mp_next_address (&next_##name)) arguments;  \
  }                                                                           \
  type (name) parameters                                                      \
  {                                                                           \
    void *next = __atomic_load_n (&next_##name.address, __ATOMIC_RELAXED);    \
    int64_t counter = (int64_t) (__memprof_thread_v1[MP_TLS_SAMPLING_COUNTER] \
                                 - (n + 7) / 8 * (counting));                 \
    if (MP_UNLIKELY (counter < 0 || !next))                                   \
      return sample_##name arguments;                                         \
    __memprof_thread_v1[MP_TLS_SAMPLING_COUNTER] = counter;                   \
    return ((__typeof__ (name) *) next) arguments;                            \
  }
#define TOUCH_BUFFERS_1 touch (a, n)
#define TOUCH_BUFFERS_2 touch_both (a, b, n)

/* Define NAME with COUNT, and also the form that _FORTIFY_SOURCE calls.  */
#define UNWRAP(...) __VA_ARGS__
#define FORTIFIED(count, type, name, parameters, arguments, counting)         \
  count (type, name, parameters, arguments, counting)                         \
      count (type, __##name##_chk, (UNWRAP parameters, size_t capacity),      \
             (UNWRAP arguments, capacity), counting)

/* clang-format off */
#define COPY(name) \
  FORTIFIED (COUNT_MEMORY, void *, name, (void *a, const void *b, size_t n), \
             (a, b, n), 2)
COPY (memcpy)
COPY (memmove)
COPY (mempcpy)
FORTIFIED (COUNT_MEMORY, void *, memset, (void *a, int c, size_t n),
           (a, c, n), 1)

#define COMPARE(name) \
  COUNT_MEMORY (int, name, (const void *a, const void *b, size_t n), \
                (a, b, n), 2)
COMPARE (memcmp)
COMPARE (bcmp)
COUNT_AFTER (void *, memchr, (const void *a, int c, size_t n), (a, c, n),
             touch (a, searched_bytes (a, result, n)))
COUNT_AFTER (void *, rawmemchr, (const void *a, int c), (a, c),
             touch (a, searched_bytes (a, result, 0)))
COUNT_AFTER (void *, memrchr, (const void *a, int c, size_t n), (a, c, n),
             touch (a, n + 1 - searched_bytes (a, result, 1)))
COUNT_AFTER (void *, memmem,
             (const void *a, size_t n, const void *b, size_t m), (a, n, b, m),
             (touch (a, searched_bytes (a, result, n)), touch (b, m)))

COUNT_AFTER (size_t, strlen, (const char *a), (a), touch (a, result + 1))
COUNT_AFTER (size_t, strnlen, (const char *a, size_t n), (a, n),
             touch (a, result + (result < n)))

#define COPY_STRING(name) \
  FORTIFIED (COUNT_BEFORE, char *, name, (char *a, const char *b), (a, b), \
             touch_both (a, b, string_bytes (b, PTRDIFF_MAX)))
#define COPY_PART(name) \
  FORTIFIED (COUNT_BEFORE, char *, name, (char *a, const char *b, size_t n), \
             (a, b, n), (touch (a, n), touch (b, string_bytes (b, n))))
COPY_STRING (strcpy)
COPY_STRING (stpcpy)
COPY_PART (strncpy)
COPY_PART (stpncpy)
FORTIFIED (COUNT_AFTER, char *, strcat, (char *a, const char *b), (a, b),
           (touch (a, string_bytes (a, PTRDIFF_MAX)),
            touch (b, string_bytes (b, PTRDIFF_MAX))))
FORTIFIED (COUNT_AFTER, char *, strncat, (char *a, const char *b, size_t n),
           (a, b, n), (touch (a, string_bytes (a, PTRDIFF_MAX)),
                       touch (b, string_bytes (b, n))))
COUNT_AFTER (char *, strdup, (const char *a), (a),
             touch_both (a, result, string_bytes (a, PTRDIFF_MAX)))
COUNT_AFTER (char *, strndup, (const char *a, size_t n), (a, n),
             touch_both (a, result, string_bytes (a, n)))

#define COMPARE_STRING(name, fold) \
  COUNT_BEFORE (int, name, (const char *a, const char *b), (a, b), \
                touch_both (a, b, compared_bytes (a, b, SIZE_MAX, fold)))
#define COMPARE_PART(name, fold) \
  COUNT_BEFORE (int, name, (const char *a, const char *b, size_t n), \
                (a, b, n), touch_both (a, b, compared_bytes (a, b, n, fold)))
COMPARE_STRING (strcmp, false)
COMPARE_STRING (strcoll, false)
COMPARE_STRING (strcasecmp, true)
COMPARE_PART (strncmp, false)
COMPARE_PART (strncasecmp, true)

#define SEARCH(name, wanted) \
  COUNT_AFTER (char *, name, (const char *a, wanted b), (a, b), \
               touch (a, result ? searched_bytes (a, result, 0) \
                                : string_bytes (a, PTRDIFF_MAX)))
#define SPAN(name) \
  COUNT_AFTER (size_t, name, (const char *a, const char *b), (a, b), \
               touch (a, result + 1))
SEARCH (strchr, int)
SEARCH (strchrnul, int)
SEARCH (strpbrk, const char *)
SEARCH (strstr, const char *)
SEARCH (strcasestr, const char *)
SPAN (strspn)
SPAN (strcspn)
COUNT_BEFORE (char *, strrchr, (const char *a, int c), (a, c),
              touch (a, string_bytes (a, PTRDIFF_MAX)))

#define TRANSFER(name, buffer) \
  COUNT_AFTER (ssize_t, name, (int fd, buffer a, size_t n), (fd, a, n), \
               touch_transferred (a, result))
#define TRANSFER_WITH(name, buffer, extra) \
  COUNT_AFTER (ssize_t, name, (int fd, buffer a, size_t n, extra x), \
               (fd, a, n, x), touch_transferred (a, result))
#define TRANSFER_VECTOR(name) \
  COUNT_AFTER (ssize_t, name, (int fd, const struct iovec *v, int n), \
               (fd, v, n), touch_vector (v, result))
#define TRANSFER_STREAM(name, buffer) \
  COUNT_AFTER (size_t, name, (buffer a, size_t size, size_t n, FILE *f), \
               (a, size, n, f), touch (a, result * size))
TRANSFER (read, void *)
TRANSFER (write, const void *)
TRANSFER_WITH (__read_chk, void *, size_t)
TRANSFER_WITH (pread, void *, off_t)
TRANSFER_WITH (pread64, void *, off64_t)
TRANSFER_WITH (pwrite, const void *, off_t)
TRANSFER_WITH (pwrite64, const void *, off64_t)
TRANSFER_WITH (recv, void *, int)
TRANSFER_WITH (send, const void *, int)
TRANSFER_VECTOR (readv)
TRANSFER_VECTOR (writev)
TRANSFER_STREAM (fread, void *)
TRANSFER_STREAM (fwrite, const void *)
/* clang-format on */

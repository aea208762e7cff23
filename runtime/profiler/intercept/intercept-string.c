/* SPDX-License-Identifier: MIT */
/* intercept-string.c -- count the accesses of the C library's string
   functions.  */
#undef _FORTIFY_SOURCE
#include "runtime/profiler/intercept/count-accesses.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

/* Count SIZE bytes at both FIRST and SECOND.  */

static inline void
touch_both (const void *first, const void *second, size_t size)
{
  touch (first, size);
  touch (second, size);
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

/* Count the TOKEN that a function has split off, if any.  */

static inline void
touch_token (const char *token)
{
  if (token)
    touch (token, string_bytes (token, PTRDIFF_MAX));
}

/* Return how many bytes a comparison of the wide strings A and B reads.  */

static inline size_t
compared_wide_bytes (const wchar_t *a, const wchar_t *b)
{
  size_t i = 0;
  while (a[i] && a[i] == b[i])
    i++;
  return (i + 1) * sizeof *a;
}

/* Return whether strtol takes BASE.  If not, it does not set its end
   pointer.  */

static inline bool
is_valid_base (int base)
{
  return base == 0 || (base >= 2 && base <= 36);
}

/* Like COUNT_BEFORE, for the busiest functions, which pass over "n" bytes at
   "a" and, if COUNTING is 2, at "b".  Between samples they need no stack
   frame.  */
#define COUNT_MEMORY(type, name, parameters, arguments, counting)             \
  extern MP_EXPORT type (name) parameters;                                    \
  MP_DEFINE_NEXT (next_##name, #name);                                        \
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

#define TOKEN(name, parameters, arguments) \
  COUNT_AFTER (char *, name, parameters, arguments, touch_token (result))
TOKEN (strtok, (char *a, const char *b), (a, b))
TOKEN (strtok_r, (char *a, const char *b, char **next), (a, b, next))
TOKEN (strsep, (char **a, const char *b), (a, b))

COMPARE_STRING (strverscmp, false)
COUNT_AFTER (void *, memccpy, (void *a, const void *b, int c, size_t n),
             (a, b, c, n),
             touch_both (a, b, result ? (size_t) ((char *) result - (char *) a)
                                      : n))
COUNT_VOID (void, bcopy, (const void *a, void *b, size_t n), (a, b, n),
            touch_both (a, b, n))
COUNT_VOID (void, bzero, (void *a, size_t n), (a, n), touch (a, n))
FORTIFIED (COUNT_VOID, void, explicit_bzero, (void *a, size_t n), (a, n),
           touch (a, n))

/* These return the length that the result would have without a limit.  */
#define BOUNDED_COPY (char *a, const char *b, size_t n), (a, b, n), \
  (touch (a, result < n ? result + 1 : n), \
   touch (b, string_bytes (b, PTRDIFF_MAX)))
#define APPLY(macro, ...) macro (__VA_ARGS__)
APPLY (COUNT_AFTER, size_t, strxfrm, BOUNDED_COPY)
#if __GLIBC_PREREQ (2, 38)
APPLY (FORTIFIED, COUNT_AFTER, size_t, strlcpy, BOUNDED_COPY)
APPLY (FORTIFIED, COUNT_AFTER, size_t, strlcat, BOUNDED_COPY)
#endif

/* Without an END, only the start of the number is known to have been read.
   Since glibc 2.38, its headers may call the integer forms by other names.  */
#define PARSE_REAL(type, name) \
  COUNT_AFTER (type, name, (const char *a, char **end), (a, end), \
               touch (a, end ? (size_t) (*end - a) + 1 : 1))
#define PARSE_INTEGER_AS(type, name) \
  COUNT_AFTER (type, name, (const char *a, char **end, int base), \
               (a, end, base), \
               touch (a, end && is_valid_base (base) \
                         ? (size_t) (*end - a) + 1 : 1))
#if __GLIBC_PREREQ (2, 38)
#define PARSE_INTEGER(type, name) \
  PARSE_INTEGER_AS (type, name) PARSE_INTEGER_AS (type, __isoc23_##name)
#else
#define PARSE_INTEGER PARSE_INTEGER_AS
#endif
PARSE_REAL (float, strtof)
PARSE_REAL (double, strtod)
PARSE_REAL (long double, strtold)
PARSE_INTEGER (long, strtol)
PARSE_INTEGER (long long, strtoll)
PARSE_INTEGER (intmax_t, strtoimax)
PARSE_INTEGER (unsigned long, strtoul)
PARSE_INTEGER (unsigned long long, strtoull)
PARSE_INTEGER (uintmax_t, strtoumax)
COUNT_BEFORE (int, atoi, (const char *a), (a), touch (a, 1))
COUNT_BEFORE (long, atol, (const char *a), (a), touch (a, 1))
COUNT_BEFORE (long long, atoll, (const char *a), (a), touch (a, 1))
COUNT_BEFORE (double, atof, (const char *a), (a), touch (a, 1))

#define COPY_WIDE(name) \
  FORTIFIED (COUNT_BEFORE, wchar_t *, name, \
             (wchar_t *a, const wchar_t *b, size_t n), (a, b, n), \
             touch_both (a, b, n * sizeof *a))
COPY_WIDE (wmemcpy)
COPY_WIDE (wmemmove)
FORTIFIED (COUNT_BEFORE, wchar_t *, wmemset, (wchar_t *a, wchar_t c, size_t n),
           (a, c, n), touch (a, n * sizeof *a))
COUNT_BEFORE (int, wmemcmp, (const wchar_t *a, const wchar_t *b, size_t n),
              (a, b, n), touch_both (a, b, n * sizeof *a))
COUNT_AFTER (wchar_t *, wmemchr, (const wchar_t *a, wchar_t c, size_t n),
             (a, c, n), touch (a, searched_bytes (a, result, n * sizeof *a)))
COUNT_AFTER (size_t, wcslen, (const wchar_t *a), (a),
             touch (a, (result + 1) * sizeof *a))
COUNT_BEFORE (int, wcscmp, (const wchar_t *a, const wchar_t *b), (a, b),
              touch_both (a, b, compared_wide_bytes (a, b)))
FORTIFIED (COUNT_AFTER, wchar_t *, wcscpy, (wchar_t *a, const wchar_t *b),
           (a, b), touch_both (a, b, compared_wide_bytes (a, b)))
/* clang-format on */

/* SPDX-License-Identifier: MIT */
/* support.h -- what all the run-time libraries share.  Nothing here allocates,
   so it is safe inside malloc.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#include "runtime/memprof.h"
#pragma GCC visibility pop

#define MP_EXPORT __attribute__ ((visibility ("default")))
#define MP_THREAD_LOCAL                                                       \
  _Thread_local __attribute__ ((tls_model ("initial-exec")))
#define MP_UNLIKELY(condition) __builtin_expect (!!(condition), 0)
#define MP_COUNT_OF(array) (sizeof (array) / sizeof *(array))

/* What malloc aligns to.  */
#define MP_MALLOC_ALIGNMENT 16

/* Text in a buffer of SIZE bytes, always terminated.  */
struct mp_text
{
  char *data;
  size_t size, length;
  /* Whether something did not fit.  */
  bool overflowed;
};

/* Append to TEXT up to LENGTH bytes of STRING, all of STRING, or NUMBER.  */
extern void mp_append_bytes (struct mp_text *text, const char *string,
                             size_t length);
extern void mp_append (struct mp_text *text, const char *string);
extern void mp_append_number (struct mp_text *text, uint64_t number);

/* Write the SIZE bytes at DATA to FD, and return 0 or why that failed.  This
   is no cancellation point, and raises no SIGPIPE or SIGXFSZ.  */
extern int mp_write_all (int fd, const void *data, size_t size);

/* The name with which the library starts its messages.  */
extern const char mp_library_name[];

/* Print one line on standard error, made of the strings up to a NULL,
   unless the program may have put its data there.  Safe in a signal handler.
 */
extern void mp_message (const char *first, ...) __attribute__ ((sentinel));

/* A run-time option.  It is text if TEXT is not NULL; else a number up to
   MAXIMUM, or, if there are CHOICES, the position of one of those.  */
struct mp_option
{
  const char *key;
  uint64_t *number;
  uint64_t maximum;
  /* Separated by bars.  */
  const char *choices;
  struct mp_text *text;
};

/* Set the COUNT OPTIONS from the key=value:key=value in the environment's
   VARIABLE, unless the program is set-uid.  Complain of each mistake.  */
extern void mp_parse_options (const char *variable,
                              const struct mp_option *options, size_t count);

/* Return SIZE bytes of zeros, or NULL; and give them back.  */
extern void *mp_alloc_pages (size_t size);
extern void mp_free_pages (void *pages, size_t size);

struct mp_timer
{
  uint64_t interval_ms;
  void (*action) (void);
};

/* Have a thread call TIMER's action after each interval, unless that is 0.  */
extern void mp_start_timer (struct mp_timer *timer);

/* The definition of the function NAME that ours hides, once it is found.  */
struct mp_next
{
  const char *name;
  void *address;
};

/* Define VARIABLE for the function NAME, where symbols.c finds it.  */
#define MP_DEFINE_NEXT(variable, name)                                        \
  static struct mp_next variable                                              \
      __attribute__ ((section ("memprof_next"), aligned (16)))                \
      = { #name, NULL }

/* Find and return the address of NEXT.  */
extern void *mp_find_next (struct mp_next *next);

/* Return the address of NEXT.  */

static inline void *
mp_next_address (struct mp_next *next)
{
  void *address = __atomic_load_n (&next->address, __ATOMIC_RELAXED);
  return MP_UNLIKELY (!address) ? mp_find_next (next) : address;
}

/* The hidden definition of the function NAME.  */
#define MP_NEXT(name)                                                         \
  __extension__({                                                             \
    MP_DEFINE_NEXT (next_, name);                                             \
    (__typeof__ (name) *) mp_next_address (&next_);                           \
  })

/* Return whether ALIGNMENT is a power of two.  */

static inline bool
mp_is_power_of_two (size_t alignment)
{
  return alignment && !(alignment & (alignment - 1));
}

#endif

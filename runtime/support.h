/* support.h -- what all the run-time libraries share.  Nothing here allocates,
   so it is safe inside malloc.  */
#ifndef MEMPROF_SUPPORT_H
#define MEMPROF_SUPPORT_H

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

/* The name with which the library starts its messages.  */
extern const char mp_library_name[];

/* Print one line on standard error, made of the strings up to a NULL.  Safe in
   a signal handler.  */
extern void mp_message (const char *first, ...) __attribute__ ((sentinel));

/* A run-time option.  It is text if TEXT is not NULL; else a number up to
   MAXIMUM, or, if there are WORDS, the position of one of those.  */
struct mp_setting
{
  const char *key;
  uint64_t *number;
  uint64_t maximum;
  /* Separated by bars.  */
  const char *words;
  struct mp_text *text;
};

/* Set the COUNT SETTINGS from the key=value:key=value in the environment's
   VARIABLE, unless the program is set-uid.  Complain of each mistake.  */
extern void mp_read_settings (const char *variable,
                              const struct mp_setting *settings, size_t count);

/* Return SIZE bytes of zeros, or NULL; and give them back.  */
extern void *mp_map_pages (size_t size);
extern void mp_unmap_pages (void *pages, size_t size);

struct mp_timer
{
  uint64_t interval_ms;
  void (*action) (void);
};

/* Have a thread call TIMER's action after each interval, unless that is 0.  */
extern void mp_start_timer (struct mp_timer *timer);

/* Return the definition of NAME that ours hides, and keep it in *CACHE.  */
extern void *mp_find_next (void **cache, const char *name);

/* The hidden definition of the function NAME.  */
#define MP_NEXT(name)                                                         \
  __extension__({                                                             \
    static void *next_;                                                       \
    void *found_ = __atomic_load_n (&next_, __ATOMIC_RELAXED);                \
    (__typeof__ (name) *) (MP_UNLIKELY (!found_)                              \
                               ? mp_find_next (&next_, #name)                 \
                               : found_);                                     \
  })

/* Return whether some operator new is neither the C++ library's nor from the
   object that holds the address FRIEND.  */
extern bool mp_new_is_replaced (const void *friend);

/* Return whether ALIGNMENT is a power of two.  */

static inline bool
mp_is_power_of_two (size_t alignment)
{
  return alignment && !(alignment & (alignment - 1));
}

#endif

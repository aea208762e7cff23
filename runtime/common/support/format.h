/* SPDX-License-Identifier: MIT */
/* format.h -- build text without stdio.  Nothing here allocates, so it is safe
   inside malloc.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_FORMAT_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* A string in a fixed buffer.  It is always terminated.  */
struct mp_text
{
  /* The buffer.  */
  char *data;
  /* The size of the buffer, and the length of the string in it.  */
  size_t size, length;
  /* Whether something did not fit.  */
  bool overflowed;
};

/* Append to TEXT up to LENGTH bytes of STRING, all of STRING, or NUMBER.  */
extern void mp_append_bytes (struct mp_text *text, const char *string,
                             size_t length);
extern void mp_append (struct mp_text *text, const char *string);
extern void mp_append_number (struct mp_text *text, uint64_t number);
extern void mp_append_hex (struct mp_text *text, uint64_t number);

#pragma GCC visibility pop

#endif

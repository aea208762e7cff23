/* SPDX-License-Identifier: MIT */
/* options.h -- read run-time options from the environment.  Nothing here
   allocates.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_OPTIONS_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_OPTIONS_H

#include "runtime/common/support/format.h"
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* The description of one run-time option.  */
struct mp_option
{
  /* Its name.  */
  const char *key;
  /* Where to store its value, if that is a number or one of CHOICES.  */
  uint64_t *number;
  /* The greatest number that it takes.  */
  uint64_t maximum;
  /* If not NULL, the values that it takes, separated by bars.  The index of
     the given one is stored.  */
  const char *choices;
  /* If not NULL, the option takes any text, which is stored here.  */
  struct mp_text *text;
  /* Whether the number is of bytes, and may end in K, M, G or T.  */
  bool is_size;
};

/* Set the COUNT OPTIONS from the environment VARIABLE, which has the form
   key=value:key=value.  Print a message for each mistake.  A set-uid program
   ignores the variable.  */
extern void mp_parse_options (const char *variable,
                              const struct mp_option *options, size_t count);

#pragma GCC visibility pop

#endif

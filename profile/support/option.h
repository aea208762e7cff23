/* SPDX-License-Identifier: GPL-3.0-or-later */
/* option.h -- parse KEY=VALUE options that a table declares.  */
#ifndef MEMPROF_PROFILE_SUPPORT_OPTION_H
#define MEMPROF_PROFILE_SUPPORT_OPTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

enum mp_option_kind
{
  /* On without a value, or 0, 1, false or true.  */
  MP_SWITCH,
  /* A whole number up to the option's maximum.  */
  MP_NUMBER,
  /* Likewise, with an optional fraction.  */
  MP_DECIMAL,
  /* One of the words that the option's argument separates with bars.  */
  MP_CHOICE,
  MP_TEXT,
  MP_OPTIONAL_TEXT
};

struct mp_option
{
  const char *key;
  enum mp_option_kind kind;
  /* What the help shows after the equals sign.  */
  const char *argument;
  /* The default, as a user would write it, or NULL.  */
  const char *fallback;
  uint64_t maximum;
  const char *help;
};

struct mp_value
{
  bool given;
  /* The value as written.  It is not copied.  */
  const char *text;
  /* A switch's truth, a choice's position, or a number.  A decimal is NUMBER
     over DENOMINATOR.  */
  uint64_t number, denominator;
};

/* Set the COUNT VALUES to the defaults in TABLE.  */
extern void mp_option_defaults (const struct mp_option *table, size_t count,
                                struct mp_value *values);

/* Set the element of VALUES that KEY names among the COUNT options of TABLE
   to TEXT, which may be NULL.  Return NULL, or a complaint that the caller
   frees, in which PREFIX stands before each key.  */
extern char *mp_option_set (const struct mp_option *table, size_t count,
                            struct mp_value *values, const char *prefix,
                            const char *key, const char *text);

/* Describe the COUNT options of TABLE on STREAM, each after PREFIX.  */
extern void mp_option_help (FILE *stream, const struct mp_option *table,
                            size_t count, const char *prefix);

/* Return the number of single-letter edits that turn A into B.  */
extern size_t mp_edit_distance (const char *a, const char *b);

__END_DECLS

#endif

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
  /* A boolean: 0, 1, false or true.  Without a value it is true.  */
  MP_SWITCH,
  /* A whole number up to the option's maximum.  */
  MP_NUMBER,
  /* Likewise, with an optional fraction.  */
  MP_DECIMAL,
  /* One of the choices in the option's argument, which are separated by
     '|'.  */
  MP_CHOICE,
  /* A string that is not empty.  */
  MP_TEXT,
  /* Any string, or no value.  */
  MP_OPTIONAL_TEXT
};

/* The declaration of an option.  */
struct mp_option
{
  /* Its name, without a prefix such as "--".  */
  const char *key;
  /* The kind of value that it takes.  */
  enum mp_option_kind kind;
  /* What the help shows after the equals sign.  */
  const char *argument;
  /* The default, as a user would write it, or NULL.  */
  const char *default_text;
  /* The largest valid value of a number.  */
  uint64_t maximum;
  /* A one-line description.  */
  const char *help;
};

/* The value of an option.  */
struct mp_value
{
  /* Whether the user set it, as opposed to its being the default.  */
  bool given;
  /* The value as written.  It is not copied.  */
  const char *text;
  /* 0 or 1 for a switch, the index of a choice, or a number.  A decimal is
     NUMBER divided by DENOMINATOR.  */
  uint64_t number, denominator;
};

/* Set the COUNT VALUES to the defaults in TABLE.  */
extern void mp_option_defaults (const struct mp_option *table, size_t count,
                                struct mp_value *values);

/* Find KEY among the COUNT options of TABLE, and set its element of VALUES to
   TEXT, which may be NULL.  Return NULL on success, or an error message that
   the caller frees.  The message writes PREFIX before each key.  */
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

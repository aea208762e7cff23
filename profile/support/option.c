/* SPDX-License-Identifier: GPL-3.0-or-later */
/* option.c -- parse KEY=VALUE options that a table declares.  */
#include "profile/support/option.h"
#include "profile/support/vec.h"
#include <assert.h>
#include <inttypes.h>
#include <string.h>

size_t
mp_edit_distance (const char *a, const char *b)
{
  size_t columns = strlen (b);
  size_t *row = XNEWVEC (size_t, columns + 1);
  for (size_t j = 0; j <= columns; j++)
    row[j] = j;
  for (; *a; a++)
    {
      size_t diagonal = row[0]++;
      for (size_t j = 1; j <= columns; j++)
        {
          size_t replaced = diagonal + (*a != b[j - 1]);
          size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
          diagonal = row[j];
          row[j] = replaced < shifted ? replaced : shifted;
        }
    }
  size_t distance = row[columns];
  free (row);
  return distance;
}

/* Parse TEXT into VALUE as a number for OPTION.  Return whether it is one.  */

static bool
parse_number (const struct mp_option *option, const char *text,
              struct mp_value *value)
{
  bool in_fraction = false;
  bool has_digit = false;
  for (; *text; text++)
    if (*text == '.' && option->kind == MP_DECIMAL && !in_fraction)
      in_fraction = true;
    else if (*text < '0' || *text > '9'
             || __builtin_mul_overflow (value->number, 10, &value->number)
             || __builtin_add_overflow (value->number, *text - '0',
                                        &value->number)
             || (in_fraction
                 && __builtin_mul_overflow (value->denominator, 10,
                                            &value->denominator)))
      return false;
    else
      has_digit = true;
  uint64_t whole = value->number / value->denominator;
  return has_digit
         && (whole < option->maximum
             || (whole == option->maximum
                 && !(value->number % value->denominator)));
}

/* Return, in memory that the caller frees, the one of the bar-separated
   CHOICES that is nearest to TEXT, and set *POSITION to its position.  */

static char *
nearest_choice (const char *choices, const char *text, uint64_t *position)
{
  char *nearest = NULL;
  for (uint64_t i = 0; *choices; i++)
    {
      size_t length = strcspn (choices, "|");
      char *choice = xstrndup (choices, length);
      choices += length + (choices[length] == '|');
      if (nearest
          && mp_edit_distance (choice, text)
                 >= mp_edit_distance (nearest, text))
        free (choice);
      else
        {
          free (nearest);
          nearest = choice;
          *position = i;
        }
    }
  return nearest;
}

/* Parse TEXT, which may be NULL, into VALUE for OPTION.  Return NULL, or what
   the option takes, in memory that the caller frees.  */

static char *
parse (const struct mp_option *option, const char *text,
       struct mp_value *value)
{
  *value = (struct mp_value){ .text = text, .denominator = 1 };
  switch (option->kind)
    {
    case MP_SWITCH:
      value->number = !text || !strcmp (text, "1") || !strcmp (text, "true");
      if (value->number || !strcmp (text, "0") || !strcmp (text, "false"))
        return NULL;
      return xstrdup ("0, 1 or no value");

    case MP_NUMBER:
    case MP_DECIMAL:
      if (text && parse_number (option, text, value))
        return NULL;
      return xasprintf ("a %s from 0 to %" PRIu64,
                        option->kind == MP_NUMBER ? "whole number" : "number",
                        option->maximum);

    case MP_CHOICE:
      {
        char *nearest = nearest_choice (option->argument, text ? text : "",
                                        &value->number);
        char *wanted = text && !strcmp (nearest, text)
                           ? NULL
                           : xasprintf ("%s; did you mean '%s'?",
                                        option->argument, nearest);
        free (nearest);
        return wanted;
      }

    case MP_TEXT:
      return text && *text ? NULL : xasprintf ("a %s", option->argument);

    default:
      return NULL;
    }
}

void
mp_option_defaults (const struct mp_option *table, size_t count,
                    struct mp_value *values)
{
  for (size_t i = 0; i < count; i++)
    if (table[i].default_text)
      {
        char *invalid = parse (&table[i], table[i].default_text, &values[i]);
        assert (!invalid);
        free (invalid);
      }
    else
      values[i] = (struct mp_value){ .denominator = 1 };
}

char *
mp_option_set (const struct mp_option *table, size_t count,
               struct mp_value *values, const char *prefix, const char *key,
               const char *text)
{
  size_t index = 0;
  while (index < count && strcmp (table[index].key, key) != 0)
    index++;
  if (index == count)
    {
      const char *nearest = table[0].key;
      for (size_t i = 1; i < count; i++)
        if (mp_edit_distance (table[i].key, key)
            < mp_edit_distance (nearest, key))
          nearest = table[i].key;
      return xasprintf ("unknown option '%s%s'; did you mean '%s%s'?", prefix,
                        key, prefix, nearest);
    }

  struct mp_value value;
  char *wanted = parse (&table[index], text, &value);
  if (!wanted)
    {
      values[index] = value;
      values[index].given = true;
      return NULL;
    }
  char *message = text
                      ? xasprintf ("bad value '%s' for '%s%s', which takes %s",
                                   text, prefix, key, wanted)
                      : xasprintf ("no value for '%s%s', which takes %s",
                                   prefix, key, wanted);
  free (wanted);
  return message;
}

void
mp_option_help (FILE *stream, const struct mp_option *table, size_t count,
                const char *prefix)
{
  for (const struct mp_option *option = table; option < table + count;
       option++)
    {
      fprintf (stream, "  %s%s", prefix, option->key);
      if (option->kind == MP_OPTIONAL_TEXT)
        fprintf (stream, "[=%s]", option->argument);
      else if (option->kind != MP_SWITCH)
        fprintf (stream, "=%s", option->argument);
      fprintf (stream, "\n      %s", option->help);
      if (option->default_text)
        fprintf (stream, " (default %s)", option->default_text);
      fputc ('\n', stream);
    }
}

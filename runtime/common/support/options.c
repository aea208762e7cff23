/* SPDX-License-Identifier: MIT */
/* options.c -- read key=value:key=value from the environment.  */
#include "runtime/common/support/options.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/write.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Set *NUMBER to the index of VALUE among the bar-separated CHOICES.  Return
   whether it is there.  */

static bool
find_choice (const char *choices, const char *value, uint64_t *number)
{
  for (uint64_t position = 0; *choices; position++)
    {
      size_t length = strcspn (choices, "|");
      if (length == strlen (value) && !strncmp (choices, value, length))
        {
          *number = position;
          return true;
        }
      choices += length + (choices[length] == '|');
    }
  return false;
}

/* Set *NUMBER to VALUE, if that is a whole number up to MAXIMUM.  */

/* Set OPTION to VALUE, if that is a whole number up to its maximum.  */

static bool
parse_number (const struct mp_option *option, const char *value)
{
  static const char units[] = "KkMmGgTt";
  uint64_t parsed = 0;
  const char *rest = value;
  for (; *rest >= '0' && *rest <= '9' && parsed <= option->maximum; rest++)
    parsed = 10 * parsed + (*rest - '0');
  bool has_digits = rest > value;
  const char *unit = option->is_size && *rest ? strchr (units, *rest) : NULL;
  int shift = unit ? 10 * (int) ((unit - units) / 2 + 1) : 0;
  if (unit)
    rest += !strcmp (rest + 1, "iB") ? 3 : !strcmp (rest + 1, "B") ? 2 : 1;
  if (!has_digits || *rest || parsed > option->maximum >> shift)
    return false;
  *option->number = parsed << shift;
  return true;
}

/* Set OPTION of VARIABLE to VALUE, or print why that is invalid.  */

static void
apply (const char *variable, const struct mp_option *option, const char *value)
{
  char range[64];
  struct mp_text numbers = { .data = range, .size = sizeof range };
  mp_append (&numbers, "a whole number up to ");
  mp_append_number (&numbers, option->maximum);
  if (option->text)
    {
      option->text->length = 0;
      mp_append (option->text, value);
    }
  else if (option->choices
               ? !find_choice (option->choices, value, option->number)
               : !parse_number (option, value))
    mp_message (variable, ": ignoring ", option->key, "=", value,
                "; it takes ",
                option->choices   ? option->choices
                : option->is_size ? "a size such as 500M or 2G"
                                  : range,
                NULL);
}

/* Report that VARIABLE has KEY, which is none of the COUNT OPTIONS.  */

static void
reject_key (const char *variable, const char *key,
            const struct mp_option *options, size_t count)
{
  char known[256];
  struct mp_text keys = { .data = known, .size = sizeof known };
  for (size_t i = 0; i < count; i++)
    {
      mp_append (&keys, i ? ", " : "");
      mp_append (&keys, options[i].key);
    }
  mp_message (variable, ": ignoring the unknown option '", key,
              "'; the options are ", known, NULL);
}

void
mp_parse_options (const char *variable, const struct mp_option *options,
                  size_t count)
{
  const char *rest = secure_getenv (variable);
  while (rest && *rest)
    {
      char key[PATH_MAX + 64];
      struct mp_text item = { .data = key, .size = sizeof key };
      size_t length = strcspn (rest, ":");
      mp_append_bytes (&item, rest, length);
      rest += length + (rest[length] == ':');
      if (!length)
        continue;

      char *equals = strchr (key, '=');
      if (equals)
        *equals = '\0';
      size_t index = 0;
      while (index < count && strcmp (options[index].key, key) != 0)
        index++;
      if (index < count)
        apply (variable, &options[index], equals ? equals + 1 : "");
      else
        reject_key (variable, key, options, count);
    }
}

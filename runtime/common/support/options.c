/* SPDX-License-Identifier: MIT */
/* options.c -- read key=value:key=value from the environment.  */
#include "runtime/common/support.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Set *NUMBER to the position of VALUE among the bar-separated WORDS.  Return
   whether it is there.  */

static bool
find_word (const char *words, const char *value, uint64_t *number)
{
  for (uint64_t position = 0; *words; position++)
    {
      size_t length = strcspn (words, "|");
      if (length == strlen (value) && !strncmp (words, value, length))
        {
          *number = position;
          return true;
        }
      words += length + (words[length] == '|');
    }
  return false;
}

/* Set *NUMBER to VALUE, if that is a whole number up to MAXIMUM.  */

static bool
parse_number (const char *value, uint64_t maximum, uint64_t *number)
{
  uint64_t parsed = 0;
  const char *digit = value;
  for (; *digit >= '0' && *digit <= '9' && parsed <= maximum; digit++)
    parsed = 10 * parsed + (*digit - '0');
  if (digit == value || *digit || parsed > maximum)
    return false;
  *number = parsed;
  return true;
}

/* Give VALUE to SETTING of VARIABLE, or complain.  */

static void
apply (const char *variable, const struct mp_setting *setting,
       const char *value)
{
  char range[64];
  struct mp_text numbers = { .data = range, .size = sizeof range };
  mp_append (&numbers, "a whole number up to ");
  mp_append_number (&numbers, setting->maximum);
  if (setting->text)
    {
      setting->text->length = 0;
      mp_append (setting->text, value);
    }
  else if (setting->words
               ? !find_word (setting->words, value, setting->number)
               : !parse_number (value, setting->maximum, setting->number))
    mp_message (variable, ": ignoring ", setting->key, "=", value,
                "; it takes ", setting->words ? setting->words : range, NULL);
}

/* Complain that VARIABLE has KEY, which is none of the COUNT SETTINGS.  */

static void
reject_key (const char *variable, const char *key,
            const struct mp_setting *settings, size_t count)
{
  char known[256];
  struct mp_text keys = { .data = known, .size = sizeof known };
  for (size_t i = 0; i < count; i++)
    {
      mp_append (&keys, i ? ", " : "");
      mp_append (&keys, settings[i].key);
    }
  mp_message (variable, ": ignoring the unknown option '", key,
              "'; the options are ", known, NULL);
}

void
mp_read_settings (const char *variable, const struct mp_setting *settings,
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
      while (index < count && strcmp (settings[index].key, key) != 0)
        index++;
      if (index < count)
        apply (variable, &settings[index], equals ? equals + 1 : "");
      else
        reject_key (variable, key, settings, count);
    }
}

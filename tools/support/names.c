/* SPDX-License-Identifier: GPL-3.0-or-later */
/* names.c -- the forms of a function's name that people read and type.  */
#include "tools/support/names.h"
#include "profile/support/demangle.h"
#include "profile/support/vec.h"
#include <libiberty/demangle.h>
#include <string.h>

enum
{
  MAX_ARGUMENTS_LENGTH = 32
};

char *
listed_name (const char *symbol)
{
  char *brief = mp_demangle (symbol, true);
  char *with_arguments = is_standard_symbol (symbol)
                             ? NULL
                             : cplus_demangle_v3 (symbol, DMGL_NO_OPTS);
  bool fits
      = with_arguments
        && strlen (with_arguments) <= strlen (brief) + MAX_ARGUMENTS_LENGTH;
  free (fits ? brief : with_arguments);
  return fits ? mp_printable (with_arguments) : brief;
}

/* Remove each "<>" from NAME, and return it.  */

static char *
drop_brackets (char *name)
{
  char *to = name;
  for (const char *from = name; *from;)
    if (from[0] == '<' && from[1] == '>')
      from += 2;
    else
      *to++ = *from++;
  *to = '\0';
  return name;
}

bool
name_contains (const char *symbol, const char *text)
{
  char *full = mp_demangle (symbol, false);
  char *brief = mp_demangle (symbol, true);
  bool found = strstr (symbol, text) || strstr (full, text)
               || strstr (brief, text) || strstr (drop_brackets (brief), text);
  free (full);
  free (brief);
  return found;
}

bool
is_standard_symbol (const char *symbol)
{
  return !strncmp (symbol, "_Z", 2)
         && !strncmp (symbol + 2 + strspn (symbol + 2, "NK"), "St", 2);
}

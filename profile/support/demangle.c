/* SPDX-License-Identifier: GPL-3.0-or-later */
/* demangle.c -- demangle function names for display.  */
#include "profile/support/demangle.h"
#include "profile/support/vec.h"
#include <libiberty/demangle.h>
#include <string.h>

/* Empty the template argument lists of NAME.  */

static void
drop_template_arguments (char *name)
{
  static const char keyword[] = "operator";
  char *to = name;
  size_t depth = 0;
  for (const char *from = name; *from;)
    {
      /* The angle brackets in a name such as operator<< do not open a
         list.  */
      bool is_operator = !strncmp (from, keyword, strlen (keyword));
      size_t length
          = is_operator
                ? strlen (keyword) + strspn (from + strlen (keyword), "<>=-")
                : 1;
      depth -= depth && *from == '>';
      if (!depth)
        to = (char *) memmove (to, from, length) + length;
      depth += *from == '<';
      from += length;
    }
  *to = '\0';
}

char *
mp_printable (char *text)
{
  for (char *c = text; *c; c++)
    if ((unsigned char) *c < ' ' || *c == '\177')
      *c = '?';
  return text;
}

char *
mp_demangle (const char *name, bool brief)
{
  char *readable = cplus_demangle_v3 (name, brief ? DMGL_NO_OPTS
                                                  : DMGL_PARAMS | DMGL_ANSI);
  if (readable && brief)
    drop_template_arguments (readable);
  return mp_printable (readable ? readable : xstrdup (name));
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mangling.c -- what clang may call a function that GCC has named.

   GCC mangles the type of a lambda as "Ul", its parameters, "E", a number and
   "_".  Where no other unit can see it, clang calls it "$_" and a number of
   its own counting, which we cannot know and so try in turn.  */
#include "plugin/correlate/llvm/llvm.h"
#include <ctype.h>
#include <string.h>

enum
{
  MOST_LAMBDAS = 32
};

bool
mp_has_lambda (const char *name)
{
  return name[0] == '_' && name[1] == 'Z' && strstr (name, "Ul");
}

/* The compilers also disagree on the expressions in a template's signature,
   and the arguments of a template start with "I".  */

bool
mp_name_may_differ (const char *name)
{
  return strchr (name, '.') || mp_has_lambda (name)
         || (name[0] == '_' && name[1] == 'Z' && strchr (name, 'I'));
}

/* Return how much of NAME comes before the variable whose initializer has the
   lambda at OFFSET.  That is mangled as a length, a name and "M".  */

static size_t
skip_back_over_variable (const char *name, size_t offset)
{
  for (size_t start = 0; name[offset - 1] == 'M' && start < offset; start++)
    {
      char *end;
      if (isdigit ((unsigned char) name[start])
          && strtoul (name + start, &end, 10)
                 == (size_t) (name + offset - 1 - end))
        return start;
    }
  return offset;
}

/* Add to NAMES those for NAME, if it is the call operator of a lambda.  */

static void
add_lambda_names (const char *name, mp_names *names)
{
  const char *call = strstr (name, "_clE");
  if (!call)
    call = strstr (name, "_clI");
  const char *type = strstr (name, "Ul");
  const char *end
      = call && type && type < call ? memrchr (type, 'E', call - type) : NULL;
  if (!end)
    return;
  int prefix = (int) skip_back_over_variable (name, type - name);
  for (int i = 0; i < MOST_LAMBDAS; i++)
    {
      char *start = xasprintf ("%.*s%d$_%d", prefix, name, i < 10 ? 3 : 4, i);
      /* Inside a constructor, clang names the complete one.  */
      char *cdtor = strstr (start, "C4E");
      if (cdtor)
        cdtor[1] = '1';
      MP_PUSH (*names, concat (start, call + 1, NULL));
      /* The operator's parameters refer back to those in GCC's type.  */
      MP_PUSH (*names, xasprintf ("%sclE%.*s", start, (int) (end - type - 2),
                                  type + 2));
      free (start);
    }
}

/* Add to NAMES the one for NAME, which runs the body of a coroutine.  Since
   GCC 12 its parameter's type, "LENGTH NAME.Frame", holds the coroutine's own
   name.  */

static void
add_coroutine_name (const char *name, mp_names *names)
{
  const char *end = strstr (name, ".Frame");
  size_t start = 0;
  for (size_t i = 0; end && name + i < end; i++)
    {
      char *rest;
      if (isdigit ((unsigned char) name[i])
          && strtoul (name + i, &rest, 10)
                 == (size_t) (end - rest) + strlen (".Frame")
          && !start)
        start = rest - name;
    }
  if (!end)
    end = strrchr (name, '.');
  MP_PUSH (*names, xasprintf ("%.*s.resume", (int) (end - name - start),
                              name + start));
}

void
mp_clang_names (const char *name, mp_names *names)
{
  static const char openmp[] = "._omp_fn.";
  const char *suffix = strstr (name, openmp);
  if (suffix)
    {
      MP_PUSH (*names,
               xasprintf ("%.*s.omp_outlined", (int) (suffix - name), name));
      MP_PUSH (*names, xasprintf ("%.*s.omp_outlined_debug__",
                                  (int) (suffix - name), name));
    }
  else if (strstr (name, ".actor"))
    add_coroutine_name (name, names);
  else
    add_lambda_names (name, names);
}

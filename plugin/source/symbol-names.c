/* SPDX-License-Identifier: GPL-3.0-or-later */
/* symbol-names.c -- the names by which profiles know functions.  */
#include "plugin/source/symbol-names.h"

#include <libiberty/demangle.h>
#include <string.h>

/* Return whether STRING starts with PREFIX.  */

static bool
starts_with (const char *string, const char *prefix)
{
  return !strncmp (string, prefix, strlen (prefix));
}

/* Cut NAME where the suffix of a clone starts.  Outlined bodies, such as
   NAME._omp_fn.0 and NAME.actor, are functions of their own.  */

static void
strip_clone_suffix (char *name)
{
  static const char *const suffixes[]
      = { ".part.",     ".constprop.", ".isra.",
          ".lto_priv.", ".memprof.",   ".localalias" };
  for (char *dot = strchr (name, '.'); dot; dot = strchr (dot + 1, '.'))
    for (size_t i = 0; i < ARRAY_SIZE (suffixes); i++)
      if (starts_with (dot, suffixes[i]))
        {
          *dot = '\0';
          return;
        }
}

/* Return which variant of a constructor or destructor NAME is, or 0.  */

static int
cdtor_variant (const char *name)
{
  int variant = is_gnu_v3_mangled_ctor (name);
  return variant ? variant : (int) is_gnu_v3_mangled_dtor (name);
}

/* Respell NAME, a constructor or destructor, as its variant WANTED.  Other
   parts of a name can look like C1, so the demangler judges each
   candidate.  */

static void
respell_variant (char *name, char wanted)
{
  int variant = 0;
  for (char *digit = name + 1; *digit; digit++)
    if (strchr ("CDI", digit[-1]) && strchr ("012345", *digit))
      {
        if (!variant)
          variant = cdtor_variant (name);
        char was = *digit;
        *digit = wanted;
        int changed = cdtor_variant (name);
        if (changed && changed != variant)
          return;
        *digit = was;
      }
}

char *
mp_canonical_name (const char *assembler_name, bool cdtor)
{
  char *name = xstrdup (assembler_name + (*assembler_name == '*'));
  strip_clone_suffix (name);
  if (cdtor && *name)
    respell_variant (name, '4');
  return name;
}

char *
mp_cdtor_name (const char *name, char digit)
{
  char *variant = xstrdup (name);
  if (*variant)
    respell_variant (variant, digit);
  return variant;
}

/* Before C++20, libstdc++ instantiates std::string, all but its member
   templates.  Whether the program's copy of such a member runs or the
   library's depends on inlining, so they all count as the library's.  */

bool
mp_belongs_to_library (const char *name, const char *language)
{
  if (!starts_with (name,
                    "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE")
      && !starts_with (
          name, "_ZNSt7__cxx1112basic_stringIwSt11char_traitsIwESaIwEE"))
    return false;
  return !starts_with (language, "GNU C++2");
}

bool
mp_is_thunk (const char *assembler_name)
{
  return starts_with (assembler_name + (*assembler_name == '*'), "_ZT");
}

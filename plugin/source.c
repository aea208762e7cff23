/* source.c -- functions and calls as the source has them.  */
#include "plugin/source.h"
#include "profile/map.h"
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
structor_variant (const char *name)
{
  int variant = is_gnu_v3_mangled_ctor (name);
  return variant ? variant : (int) is_gnu_v3_mangled_dtor (name);
}

/* Respell NAME, a constructor or destructor, as its unified variant.  Other
   parts of a name can look like C1, so the demangler judges each candidate. */

static void
unify_variant (char *name)
{
  int variant = 0;
  for (char *digit = name + 1; *digit; digit++)
    if (strchr ("CDI", digit[-1]) && strchr ("01235", *digit))
      {
        if (!variant)
          variant = structor_variant (name);
        char was = *digit;
        *digit = '4';
        int changed = structor_variant (name);
        if (changed && changed != variant)
          return;
        *digit = was;
      }
}

char *
mp_canonical_name (const char *assembler_name, bool structor)
{
  char *name = xstrdup (assembler_name + (*assembler_name == '*'));
  strip_clone_suffix (name);
  if (structor && *name)
    unify_variant (name);
  return name;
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

void
mp_add_outer_frame (struct mp_inline_stack *stack,
                    const struct mp_source_frame *frame)
{
  const struct mp_source_function *function = frame->function;
  if (function->library)
    {
      stack->frames.length = 0;
      stack->in_library = true;
    }
  /* A call that GCC made up, such as the one to a function's split part, has
     no place or that of the function itself.  It gets no frame.  */
  else if (frame->line
           && (frame->line != function->line
               || frame->column != function->column))
    MP_PUSH (stack->frames, *frame);
}

void
mp_spread_columns (const struct mp_source_function *function,
                   struct mp_position *calls, size_t count)
{
  /* The first call at each position.  The function's own is taken too.  */
  struct mp_map owners = { 0 };
  mp_map_intern (&owners, mp_pair (function->line, function->column), count);
  for (size_t i = 0; i < count; i++)
    mp_map_intern (&owners, mp_pair (calls[i].line, calls[i].column), i);

  /* For each owner, how far to its right no column is free.  */
  uint32_t *full = XCNEWVEC (uint32_t, count + 1);
  for (size_t i = 0; i < count; i++)
    {
      struct mp_position *call = &calls[i];
      uint32_t owner
          = mp_map_find (&owners, mp_pair (call->line, call->column));
      while (owner != i && call->column + full[owner] < MP_MAX_COLUMN)
        {
          uint32_t column = call->column + ++full[owner];
          if (mp_map_intern (&owners, mp_pair (call->line, column), i) == i)
            {
              call->column = column;
              break;
            }
        }
    }
  free (full);
  mp_map_release (&owners);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-table.cc -- describe each function, and keep that through LTO while
   profiling.  */
#include "gimple/source/function-table.h"

#include "gimple/support/options.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/function-table.h"

/* The spaces keep these attributes out of users' reach.  The first has the
   function's name, flags and signature, which an LTO link would change.  */
static const char source_attribute[] = "memprof source";
static const char loads_attribute[] = "memprof loads";
static const char no_allocation_attribute[] = "memprof no allocation";

enum
{
  LOCAL = 1,
  LIBRARY = 2
};

static mp_function_table functions;

mp_source_function *
describe_function (tree decl)
{
  tree origin = DECL_ORIGIN (decl);
  if (mp_source_function *known
      = mp_known_function (&functions, DECL_UID (origin)))
    return known;
  /* Not the origin's name: under -flto, that of a constructor is garbage.  */
  mp_definition definition
      = { DECL_UID (origin),
          assembler_name (decl),
          lang_hooks.name,
          describe_location (DECL_SOURCE_LOCATION (origin)),
          TREE_PUBLIC (decl) || DECL_COMDAT_GROUP (decl),
          (bool) DECL_EXTERNAL (decl),
          DECL_CXX_CONSTRUCTOR_P (decl) || DECL_CXX_DESTRUCTOR_P (decl),
          (bool) DECL_DISREGARD_INLINE_LIMITS (decl) };
  return mp_define_function (&functions, &definition);
}

void
mark_for_profiling (tree decl, bool allocates)
{
  const mp_source_function *function = describe_function (decl);
  int flags
      = (function->local ? LOCAL : 0) | (function->library ? LIBRARY : 0);
  char *text = concat (function->signature, function->results, NULL);
  tree signature = build_bytes (text, strlen (text) + 1);
  free (text);
  add_attribute (DECL_ORIGIN (decl), source_attribute,
                 tree_cons (get_identifier (function->name),
                            build_int_cst (integer_type_node, flags),
                            build_tree_list (NULL_TREE, signature)));
  if (!allocates)
    mark_as_not_allocating (decl);
}

void
mark_loads_for_profiling (tree decl)
{
  const char *signature = describe_function (decl)->loads->signature;
  add_attribute (
      DECL_ORIGIN (decl), loads_attribute,
      build_tree_list (NULL_TREE,
                       build_bytes (signature, strlen (signature) + 1)));
}

void
mark_as_not_allocating (tree decl)
{
  add_attribute (decl, no_allocation_attribute);
}

bool
marked_for_profiling (tree decl)
{
  return has_attribute (DECL_ORIGIN (decl), source_attribute);
}

bool
marked_as_not_allocating (tree decl)
{
  return has_attribute (decl, no_allocation_attribute);
}

const mp_source_function *
source_function (tree decl)
{
  tree origin = DECL_ORIGIN (decl);
  if (const mp_source_function *known
      = mp_known_function (&functions, DECL_UID (origin)))
    return known;
  tree attribute
      = lookup_attribute (source_attribute, DECL_ATTRIBUTES (origin));
  if (!attribute)
    return NULL;
  tree arguments = TREE_VALUE (attribute);
  mp_source_function *function = mp_add_function (
      &functions, DECL_UID (origin),
      xstrdup (IDENTIFIER_POINTER (TREE_PURPOSE (arguments))),
      describe_location (DECL_SOURCE_LOCATION (origin)));
  function->local = tree_to_uhwi (TREE_VALUE (arguments)) & LOCAL;
  function->library = tree_to_uhwi (TREE_VALUE (arguments)) & LIBRARY;
  function->signature
      = xstrdup (TREE_STRING_POINTER (TREE_VALUE (TREE_CHAIN (arguments))));
  if (tree loads
      = lookup_attribute (loads_attribute, DECL_ATTRIBUTES (origin)))
    mp_loads_of (function)->signature
        = xstrdup (TREE_STRING_POINTER (TREE_VALUE (TREE_VALUE (loads))));
  return function;
}

bool
needs_frames (tree decl)
{
  return (generating () || in_lto_p) && marked_for_profiling (decl)
         && !marked_as_not_allocating (decl);
}

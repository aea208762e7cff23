/* SPDX-License-Identifier: GPL-3.0-or-later */
/* inline-stack.cc -- read a call's inline stack from its chain of BLOCKs,
   which GCC keeps also without -g.  Both builds get their frames from here. */
#include "gimple/memprof.h"
#include "plugin/source/function-table.h"

/* The spaces keep these attributes out of users' reach.  The first has the
   function's name, flags and signature, which an LTO link would blur.  */
static const char source_attribute[] = "memprof source";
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
  bool fresh;
  mp_source_function *function
      = mp_define_function (&functions, &definition, &fresh);
  if (fresh && matcher.profile)
    mp_match_function (&matcher, function);
  return function;
}

void
mark_for_profiling (tree decl, bool allocates)
{
  const mp_source_function *function = describe_function (decl);
  int flags
      = (function->local ? LOCAL : 0) | (function->library ? LIBRARY : 0);
  tree signature
      = build_string (strlen (function->signature) + 1, function->signature);
  TREE_TYPE (signature) = build_array_type_nelts (
      char_type_node, TREE_STRING_LENGTH (signature));
  add_attribute (DECL_ORIGIN (decl), source_attribute,
                 tree_cons (get_identifier (function->name),
                            build_int_cst (integer_type_node, flags),
                            build_tree_list (NULL_TREE, signature)));
  if (!allocates)
    mark_as_not_allocating (decl);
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
  return function;
}

/* Add to STACK, outermost, the frame at LOCATION of the function DECL.  */

static void
add_frame (mp_inline_stack *stack, tree decl, location_t location)
{

  const mp_source_function *function = source_function (decl);
  /* Thunks and GCC's own wrappers are in nobody's source.  */
  if (!function && is_made_up (decl))
    return;
  expanded_location place = expand_location (location);
  mp_source_frame frame = { function ? function : &mp_unknown_function,
                            place.file ? place.file : "",
                            (uint32_t) place.line, (uint32_t) place.column };
  mp_add_outer_frame (stack, &frame);
}

void
read_inline_stack (tree decl, location_t location, mp_inline_stack *stack)
{
  stack->frames.length = 0;
  stack->in_library = false;
  for (tree block = LOCATION_BLOCK (location);
       block && TREE_CODE (block) == BLOCK; block = BLOCK_SUPERCONTEXT (block))
    if (inlined_function_outer_scope_p (block))
      {
        tree inlined = block_ultimate_origin (block);
        if (inlined && TREE_CODE (inlined) == FUNCTION_DECL)
          add_frame (stack, inlined, location);
        location = BLOCK_SOURCE_LOCATION (block);
      }
  add_frame (stack, decl, location);
}

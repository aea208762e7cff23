/* frames.cc -- read a call's inline stack from its chain of BLOCKs, which GCC
   keeps also without -g.  Both builds get their frames from here.  */
#include "gimple/memprof.h"
#include "profile/hash.h"

/* The spaces keep these attributes out of users' reach.  The first has the
   function's name, flags and outline, which an LTO link would blur.  */
static const char source_attribute[] = "memprof source";
static const char no_allocation_attribute[] = "memprof no allocation";

enum
{
  LOCAL = 1,
  LIBRARY = 2
};

/* The descriptions, and the index of each by its origin's DECL_UID.  */
static vec<mp_source_function *> functions;
static mp_map function_indices;

/* The index of each constructor and destructor by a hash of its name.  */
static mp_map structor_indices;

/* Return the known description of ORIGIN, or NULL.  */

static mp_source_function *
find_function (tree origin)
{
  uint32_t index = mp_map_find (&function_indices, DECL_UID (origin));
  return index == MP_NONE ? NULL : functions[index];
}

/* Return a new description of ORIGIN, with NAME and FLAGS.  */

static mp_source_function *
add_function (tree origin, const char *name, unsigned flags)
{
  expanded_location start = expand_location (DECL_SOURCE_LOCATION (origin));
  mp_source_function *function = XCNEW (mp_source_function);
  function->name = name;
  function->file = start.file ? start.file : "";
  function->outline = "";
  function->line = start.line;
  function->column = start.column;
  function->local = flags & LOCAL;
  function->library = flags & LIBRARY;
  function->profiled = MP_NONE;
  mp_map_intern (&function_indices, DECL_UID (origin), functions.length ());
  functions.safe_push (function);
  return function;
}

mp_source_function *
describe_function (tree decl)
{
  if (mp_source_function *known = find_function (DECL_ORIGIN (decl)))
    return known;
  /* Not the origin's name: under -flto, that of a constructor is garbage.  */
  bool structor
      = DECL_CXX_CONSTRUCTOR_P (decl) || DECL_CXX_DESTRUCTOR_P (decl);
  char *name = mp_canonical_name (assembler_name (decl), structor);
  /* At -Os the variants are functions of their own, which call a common one.
   */
  uint32_t fresh = functions.length ();
  uint32_t index = structor ? mp_map_intern (&structor_indices,
                                             mp_hash_string (name), fresh)
                            : fresh;
  if (index != fresh)
    {
      free (name);
      return functions[mp_map_intern (&function_indices,
                                      DECL_UID (DECL_ORIGIN (decl)), index)];
    }
  bool library
      = DECL_EXTERNAL (decl) || mp_belongs_to_library (name, lang_hooks.name);
  mp_source_function *function = add_function (
      DECL_ORIGIN (decl), name,
      (TREE_PUBLIC (decl) || DECL_COMDAT_GROUP (decl) ? 0 : LOCAL)
          | (library ? LIBRARY : 0));
  function->structor = structor;
  function->always_inlined = DECL_DISREGARD_INLINE_LIMITS (decl);
  if (matcher.profile)
    mp_match_function (&matcher, function);
  return function;
}

void
mark_for_profiling (tree decl, bool allocates)
{
  const mp_source_function *function = describe_function (decl);
  int flags
      = (function->local ? LOCAL : 0) | (function->library ? LIBRARY : 0);
  tree outline
      = build_string (strlen (function->outline) + 1, function->outline);
  TREE_TYPE (outline)
      = build_array_type_nelts (char_type_node, TREE_STRING_LENGTH (outline));
  add_attribute (DECL_ORIGIN (decl), source_attribute,
                 tree_cons (get_identifier (function->name),
                            build_int_cst (integer_type_node, flags),
                            build_tree_list (NULL_TREE, outline)));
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
  if (const mp_source_function *known = find_function (origin))
    return known;
  tree attribute
      = lookup_attribute (source_attribute, DECL_ATTRIBUTES (origin));
  if (!attribute)
    return NULL;
  tree arguments = TREE_VALUE (attribute);
  mp_source_function *function = add_function (
      origin, xstrdup (IDENTIFIER_POINTER (TREE_PURPOSE (arguments))),
      tree_to_uhwi (TREE_VALUE (arguments)));
  function->outline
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

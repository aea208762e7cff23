/* SPDX-License-Identifier: GPL-3.0-or-later */
/* find-accesses.cc -- describe a statement's accesses to the heap.  The
   profiler counts inside the string functions itself, so those that GCC might
   expand become calls.  */
#include "gimple/instrument/find-accesses.h"

#include "gimple/source/function-table.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"

/* GCC always expands a memcpy or memset of up to this many bytes.  */
static const unsigned most_inline_bytes = 64;

/* Add to FOUND that STATEMENT accesses SIZE bytes at BYTE, through POINTER.
   An unknown size counts as one byte.  */

static void
add_access (function_accesses *found, gimple *statement, tree pointer,
            tree byte, tree size)
{
  uint64_t bytes = size && tree_fits_uhwi_p (size) ? tree_to_uhwi (size) : 1;
  uint32_t group = mp_add_access (&found->counters, found->all.length (),
                                  pointer, false, bytes);
  found->all.safe_push ({ statement, byte, {}, 0, 0, 0, bytes, group });
}

/* Add to FOUND that STATEMENT accesses SIZE bytes at ARGUMENT, if that can
   point to the heap.  */

static void
add_pointer (function_accesses *found, gimple *statement, tree argument,
             tree size)
{
  if (TREE_CODE (argument) == SSA_NAME && POINTER_TYPE_P (TREE_TYPE (argument))
      && ADDR_SPACE_GENERIC_P (
          TYPE_ADDR_SPACE (TREE_TYPE (TREE_TYPE (argument)))))
    add_access (found, statement, argument,
                build2 (MEM_REF, char_type_node, argument,
                        build_zero_cst (ptr_type_node)),
                size);
}

/* Return what groups the accesses to parts of BASE, or NULL_TREE if that is a
   variable.  */

static tree
pointer_of (tree base)
{
  if ((TREE_CODE (base) != MEM_REF && TREE_CODE (base) != TARGET_MEM_REF)
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base))))
    return NULL_TREE;
  /* An address that is made of indices alone shares a group with no other.  */
  tree pointer = TREE_OPERAND (base, 0);
  return TREE_CODE (base) == TARGET_MEM_REF && integer_zerop (pointer) ? base
         : TREE_CODE (pointer) == SSA_NAME ? pointer
                                           : NULL_TREE;
}

HOST_WIDE_INT
offset_in_base (tree reference, uint64_t *bytes)
{
  poly_int64 bits, offset;
  tree variable;
  machine_mode mode;
  int is_unsigned, reverse, is_volatile = 0;
  get_inner_reference (reference, &bits, &offset, &variable, &mode,
                       &is_unsigned, &reverse, &is_volatile);
  HOST_WIDE_INT first = constant_lower_bound (offset);
  HOST_WIDE_INT width = constant_lower_bound (bits);
  if (width > 0 && width < 64 && first >= 0)
    *bytes = MIN (*bytes, (uint64_t) CEIL (first % BITS_PER_UNIT + width,
                                           BITS_PER_UNIT));
  return first / BITS_PER_UNIT;
}

bool
reads_pointer_array (const heap_access &access)
{
  tree type = access.bounds ? TREE_TYPE (access.traced.reference) : NULL_TREE;
  return type && (POINTER_TYPE_P (type) || AGGREGATE_TYPE_P (type));
}

/* Add to DATA, the function_accesses, that STATEMENT accesses REFERENCE, a
   part of BASE.  The only accesses to a variable that matter are those to an
   array of pointers, and they count as none.  */

static bool
visit_reference (gimple *statement, tree base, tree reference, void *data)
{
  function_accesses *found = static_cast<function_accesses *> (data);
  heap_access access = { statement, NULL_TREE, {}, 0, 0, 0, 0, 0 };
  for (const load &each : found->loads)
    {
      tree part = reference;
      while (part != each.reference && handled_component_p (part))
        part = TREE_OPERAND (part, 0);
      if (part == each.reference)
        access.traced = each;
    }
  auto_vec<array_bound, 4> bounds;
  if (access.traced.statement && found->with_loops)
    access.bounds = find_array_bounds (access.traced, &bounds);
  tree pointer = pointer_of (base);
  tree size = TYPE_SIZE_UNIT (TREE_TYPE (reference));
  if (pointer)
    {
      access.byte = copy_node (base);
      TREE_TYPE (access.byte) = char_type_node;
      TREE_THIS_VOLATILE (access.byte) = TREE_SIDE_EFFECTS (access.byte) = 0;
    }
  else if (!reads_pointer_array (access))
    return false;
  access.bytes = !pointer                          ? 0
                 : size && tree_fits_uhwi_p (size) ? tree_to_uhwi (size)
                                                   : 1;
  if (pointer)
    {
      access.byte_offset = mem_ref_offset (base).force_shwi ().to_constant ();
      access.offset
          = access.byte_offset + offset_in_base (reference, &access.bytes);
    }
  access.group = mp_add_access (&found->counters, found->all.length (),
                                access.bounds ? reference : pointer,
                                access.traced.statement, access.bytes);
  found->all.safe_push (access);
  return false;
}

/* Return the library function that the profiler counts for the builtin CALL,
   or END_BUILTINS.  */

static built_in_function
string_function (gcall *call)
{
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    return END_BUILTINS;
  switch (built_in_function code
          = DECL_FUNCTION_CODE (gimple_call_fndecl (call)))
    {
    case BUILT_IN_MEMCMP_EQ:
      return BUILT_IN_MEMCMP;
    case BUILT_IN_STRCMP_EQ:
    case BUILT_IN_STRNCMP_EQ:
      return BUILT_IN_STRNCMP;
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMCMP:
    case BUILT_IN_STRLEN:
    case BUILT_IN_STRCPY:
    case BUILT_IN_STPCPY:
    case BUILT_IN_STRNCPY:
    case BUILT_IN_STRCMP:
    case BUILT_IN_STRNCMP:
      return code;
    default:
      return END_BUILTINS;
    }
}

/* Return whether CALL is a copy or a fill that is surely expanded.  */

static bool
is_short_block_operation (gcall *call)
{
  built_in_function code = string_function (call);
  if (!optimize || (code != BUILT_IN_MEMCPY && code != BUILT_IN_MEMSET))
    return false;
  tree size = gimple_call_arg (call, 2);
  return tree_fits_uhwi_p (size) && tree_to_uhwi (size) <= most_inline_bytes;
}

bool
leaves_function (gimple *statement)
{
  gcall *call = dyn_cast<gcall *> (statement);
  if (!call || gimple_call_internal_p (call)
      || is_short_block_operation (call))
    return false;
  tree callee = gimple_call_fndecl (call);
  return !callee || !fndecl_built_in_p (callee)
         || !(is_inexpensive_builtin (callee) || TREE_READONLY (callee)
              || mp_is_atomic_builtin (
                  IDENTIFIER_POINTER (DECL_NAME (callee))));
}

void
describe_accesses (function_accesses *found, gimple *statement)
{
  gcall *call = dyn_cast<gcall *> (statement);
  if (!gimple_vuse (statement) || gimple_clobber_p (statement)
      || (!call && !is_gimple_assign (statement))
      || (call && gimple_call_flags (call) & ECF_RETURNS_TWICE))
    return;
  find_loads (statement, &found->loads);
  walk_stmt_load_store_ops (statement, found, visit_reference,
                            visit_reference);
  if (!call || leaves_function (call)
      || gimple_call_builtin_p (call, BUILT_IN_PREFETCH))
    return;

  /* Atomics, masked and gathering accesses, and the target's own.  */
  tree size = is_short_block_operation (call) ? gimple_call_arg (call, 2)
                                              : NULL_TREE;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    add_pointer (found, call, gimple_call_arg (call, i), size);
}

void
force_library_call (gcall *call)
{
  built_in_function code = string_function (call);
  if (code != END_BUILTINS && builtin_decl_explicit (code))
    {
      tree callee = non_builtin_decl (builtin_decl_explicit (code));
      mark_as_not_allocating (callee);
      gimple_call_set_fndecl (call, callee);
      gimple_call_set_fntype (call, TREE_TYPE (callee));
      cgraph_node::get_create (callee);
    }
}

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
  mp_add_access (&found->counters, found->all.length (), pointer,
                 size && tree_fits_uhwi_p (size) ? tree_to_uhwi (size) : 1);
  found->all.safe_push ({ statement, byte });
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

/* Add to DATA, the function_accesses, that STATEMENT accesses REFERENCE, a
   part of BASE, unless that is a variable.  */

static bool
visit_reference (gimple *statement, tree base, tree reference, void *data)
{
  if ((TREE_CODE (base) != MEM_REF && TREE_CODE (base) != TARGET_MEM_REF)
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base))))
    return false;
  /* An address that is made of indices alone shares a group with no other.  */
  tree pointer = TREE_OPERAND (base, 0);
  if (TREE_CODE (base) == TARGET_MEM_REF && integer_zerop (pointer))
    pointer = base;
  else if (TREE_CODE (pointer) != SSA_NAME)
    return false;

  tree byte = copy_node (base);
  TREE_TYPE (byte) = char_type_node;
  TREE_THIS_VOLATILE (byte) = TREE_SIDE_EFFECTS (byte) = 0;
  add_access (static_cast<function_accesses *> (data), statement, pointer,
              byte, TYPE_SIZE_UNIT (TREE_TYPE (reference)));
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

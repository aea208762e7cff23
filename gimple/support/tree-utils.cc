/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tree-utils.cc -- small helpers for declarations and calls.  */
#include "gimple/support/tree-utils.h"

#include "gimple/support/decl-cache.h"
#include "plugin/source/symbol-names.h"

const char *
assembler_name (tree decl)
{
  return IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl));
}

mp_location
describe_location (location_t location)
{
  expanded_location where = expand_location (location);
  return { where.file, (uint32_t) where.line, (uint32_t) where.column };
}

location_t
make_location_at (const char *file, unsigned line, unsigned column,
                  bool in_system_header)
{
  linemap_add (line_table, line_table->depth ? LC_RENAME : LC_ENTER,
               in_system_header, file, line);
  linemap_line_start (line_table, line, column + 1);
  return linemap_position_for_column (line_table, column);
}

bool
is_artificial (tree decl)
{
  return DECL_ARTIFICIAL (decl)
         || (DECL_ASSEMBLER_NAME_SET_P (decl)
             && mp_is_thunk (assembler_name (decl)));
}

bool
has_attribute (tree decl, const char *name)
{
  return lookup_attribute (name, DECL_ATTRIBUTES (decl));
}

void
add_attribute (tree decl, const char *name, tree arguments)
{
  if (!has_attribute (decl, name))
    DECL_ATTRIBUTES (decl)
        = tree_cons (get_identifier (name), arguments, DECL_ATTRIBUTES (decl));
}

tree
build_bytes (const void *data, size_t size)
{
  tree bytes = build_string (size, static_cast<const char *> (data));
  TREE_TYPE (bytes) = build_array_type_nelts (char_type_node, size);
  return bytes;
}

tree
declare_external (tree_code code, const char *name, tree type)
{
  tree decl
      = build_decl (BUILTINS_LOCATION, code, get_identifier (name), type);
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  TREE_PUBLIC (decl) = DECL_EXTERNAL (decl) = DECL_ARTIFICIAL (decl)
      = DECL_IGNORED_P (decl) = 1;
  DECL_VISIBILITY (decl) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED (decl) = 1;
  return decl;
}

tree
runtime_function (const char *name, tree type)
{
  if (tree known = cached_decl (name))
    return known;
  tree decl = declare_external (FUNCTION_DECL, name, type);
  TREE_NOTHROW (decl) = 1;
  add_attribute (decl, "leaf");
  return cache_decl (name, decl);
}

bool
calls_runtime (const gcall *call, const char *name)
{
  tree callee = call ? gimple_call_fndecl (call) : NULL_TREE;
  return callee && DECL_ARTIFICIAL (callee) && DECL_EXTERNAL (callee)
         && !strcmp (assembler_name (callee), name);
}

tree
non_builtin_decl (tree decl)
{
  const char *key = ACONCAT ((assembler_name (decl), " copy", NULL));
  if (tree known = cached_decl (key))
    return known;
  tree copy = copy_node (decl);
  set_decl_built_in_function (copy, NOT_BUILT_IN, 0);
  SET_DECL_RTL (copy, NULL);
  return cache_decl (key, copy);
}

const mp_allocation_function *
allocation_function (tree decl)
{
  return decl && TREE_PUBLIC (decl)
             ? mp_find_allocation_function (assembler_name (decl))
             : NULL;
}

bool
is_dispatched (cgraph_node *node)
{
  while (!node->ifunc_resolver && !node->dispatcher_function)
    {
      if (!node->alias || !node->analyzed)
        return false;
      node = node->get_alias_target ();
    }
  return true;
}

bool
callee_may_allocate (gcall *call)
{
  if (gimple_call_internal_p (call))
    return false;
  tree callee = gimple_call_fndecl (call);
  int flags = gimple_call_flags (call);
  if (const mp_allocation_function *allocator = allocation_function (callee))
    return allocator->family != MP_REGION_ENTRY;
  /* GCC finds a function to be looping const or pure whatever it does on the
     paths that never return, since its caller cannot see that.  */
  if ((flags & (ECF_CONST | ECF_PURE)) && !(flags & ECF_LOOPING_CONST_OR_PURE))
    return false;
  if (!callee)
    return true;
  /* Of the builtins that never call back, only strdup and its like
     allocate.  */
  if (fndecl_built_in_p (callee))
    return fndecl_built_in_p (callee, BUILT_IN_NORMAL)
           && !is_inexpensive_builtin (callee)
           && (!(flags & ECF_LEAF) || (flags & ECF_MALLOC));
  const char *name = assembler_name (callee);
  return !mp_is_operator_delete (name) && !mp_is_thread_state_function (name);
}

void
insert_after_call (gimple_stmt_iterator *iterator, gimple_seq statements)
{
  if (!stmt_ends_bb_p (gsi_stmt (*iterator)))
    gsi_insert_seq_after (iterator, statements, GSI_SAME_STMT);
  else if (edge fallthru = find_fallthru_edge (gsi_bb (*iterator)->succs))
    gsi_insert_seq_on_edge (fallthru, statements);
}

bool
has_source_body (cgraph_node *node)
{
  return node->has_gimple_body_p () && gimple_has_body_p (node->decl)
         && DECL_STRUCT_FUNCTION (node->decl)->cfg;
}

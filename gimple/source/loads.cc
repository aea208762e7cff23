/* SPDX-License-Identifier: GPL-3.0-or-later */
/* loads.cc -- the loads that may wait for memory.  */

#include "gimple/source/loads.h"

#include "gimple/support/tree-utils.h"
#include "plugin/source/callsite-ids.h"
#include "profile/support/hash.h"

enum
{
  WORD_BYTES = 8,
  /* A wider load is a copy, or a vector.  */
  MAX_WORDS = 4
};

/* Return whether the address of REFERENCE, a part of BASE, can differ between
   executions.  */

static bool
has_varying_address (tree base, tree reference)
{
  if (TREE_CODE (base) == MEM_REF
      && TREE_CODE (TREE_OPERAND (base, 0)) != ADDR_EXPR)
    return true;
  tree object
      = TREE_CODE (base) == MEM_REF || TREE_CODE (base) == TARGET_MEM_REF
            ? TREE_OPERAND (base, 0)
            : base;
  if (TREE_CODE (object) == ADDR_EXPR)
    object = TREE_OPERAND (object, 0);
  /* The address of any other variable may take code of its own.  */
  if (DECL_P (object)
      && !(VAR_P (object) && is_global_var (object)
           && !DECL_THREAD_LOCAL_P (object) && !DECL_HARD_REGISTER (object)))
    return false;
  if (CONSTANT_CLASS_P (object) && TREE_CODE (object) != INTEGER_CST)
    return false;
  poly_int64 offset;
  return TREE_CODE (base) == TARGET_MEM_REF
         || !get_addr_base_and_unit_offset (reference, &offset);
}

/* Add to the vector DATA the load of REFERENCE, a part of BASE, in
   STATEMENT.  */

static bool
add_load (gimple *statement, tree base, tree reference, void *data)
{
  tree named = reference;
  while (TREE_CODE (reference) == BIT_FIELD_REF
         || (TREE_CODE (reference) == COMPONENT_REF
             && DECL_BIT_FIELD (TREE_OPERAND (reference, 1))))
    reference = TREE_OPERAND (reference, 0);
  bool is_whole = named == reference;
  for (tree part = reference; handled_component_p (part);
       part = TREE_OPERAND (part, 0))
    if (TREE_CODE (part) == BIT_FIELD_REF)
      return false;
  if (!ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base)))
      || TREE_CODE (reference) == WITH_SIZE_EXPR
      || !has_varying_address (base, reference))
    return false;
  tree type = TREE_TYPE (reference);
  HOST_WIDE_INT size = int_size_in_bytes (type);
  load found = { statement, reference, 0, 0 };
  if (TREE_CODE (named) == COMPONENT_REF
      && tree_fits_uhwi_p (byte_position (TREE_OPERAND (named, 1))))
    found.field = int_byte_position (TREE_OPERAND (named, 1)) % UINT16_MAX + 1;
  if (is_whole && size > 0 && size % WORD_BYTES == 0
      && size / WORD_BYTES <= MAX_WORDS && !FLOAT_TYPE_P (type))
    found.words = size / WORD_BYTES;
  static_cast<vec<load> *> (data)->safe_push (found);
  return false;
}

void
find_loads (gimple *statement, vec<load> *loads)
{
  loads->truncate (0);
  gcall *call = dyn_cast<gcall *> (statement);
  if (gimple_has_mem_ops (statement) && !gimple_has_volatile_ops (statement)
      && !gimple_clobber_p (statement)
      && !(cfun && cfun->can_throw_non_call_exceptions)
      && (call ? !(gimple_call_flags (call) & ECF_RETURNS_TWICE)
               : is_gimple_assign (statement)))
    walk_stmt_load_store_ops (statement, loads, add_load, NULL);
}

tree
address_of (const load &load)
{
  tree reference = unshare_expr (load.reference);
  return fold_convert (ptr_type_node,
                       TREE_CODE (reference) == TARGET_MEM_REF
                           ? tree_mem_ref_addr (ptr_type_node, reference)
                           : build_fold_addr_expr (reference));
}

/* Return whether STATEMENT has a line in the source.  */

static bool
has_line (gimple *statement)
{
  return !is_gimple_debug (statement)
         && expand_location (gimple_location (statement)).line;
}

/* Return the location of LOAD.  A load that GCC has moved has none, and takes
   that of the first use of its value.  */

static location_t
location_of (const load &load)
{
  tree value = gimple_get_lhs (load.statement);
  location_t first = has_line (load.statement)
                         ? gimple_location (load.statement)
                         : UNKNOWN_LOCATION;
  if (first || !value || TREE_CODE (value) != SSA_NAME)
    return first;
  use_operand_p use;
  imm_use_iterator uses;
  auto position = [] (location_t location) {
    return mp_pair (expand_location (location).line,
                    expand_location (location).column);
  };
  FOR_EACH_IMM_USE_FAST (use, uses, value)
  {
    gphi *phi = dyn_cast<gphi *> (USE_STMT (use));
    location_t location
        = phi ? gimple_phi_arg_location (phi, PHI_ARG_INDEX_FROM_USE (use))
          : has_line (USE_STMT (use)) ? gimple_location (USE_STMT (use))
                                      : UNKNOWN_LOCATION;
    if (expand_location (location).line
        && (!first || position (location) < position (first)))
      first = location;
  }
  return first;
}

void
list_load_scopes (const load &load, vec<inlined_scope> *scopes)
{
  location_t location = location_of (load);
  list_inlined_scopes (current_function_decl, location, scopes);
  unsigned kept = 0;
  for (inlined_scope scope : *scopes)
    {
      /* The call of a function's split part is at the function, or
         nowhere.  */
      expanded_location where = expand_location (scope.location);
      expanded_location start = expand_location (
          DECL_SOURCE_LOCATION (DECL_ORIGIN (scope.function)));
      if (where.line
          && (where.line != start.line || where.column != start.column))
        (*scopes)[kept++] = scope;
      else if (!kept)
        break;
    }
  scopes->truncate (kept);
}

/* Return the name of the variable or the field OPERAND, or OTHERWISE.  */

static const char *
name_of (tree operand, const char *otherwise)
{
  return operand && DECL_P (operand) && DECL_NAME (operand)
                 && !DECL_ARTIFICIAL (operand)
             ? IDENTIFIER_POINTER (DECL_NAME (operand))
             : otherwise;
}

/* Return the variable or the field that the memory BASE is reached
   through.  */

static tree
origin_of (tree base)
{
  tree origin
      = base && TREE_CODE (base) == MEM_REF ? TREE_OPERAND (base, 0) : base;
  while (origin && TREE_CODE (origin) == SSA_NAME && !SSA_NAME_VAR (origin)
         && SSA_NAME_DEF_STMT (origin)
         && is_gimple_assign (SSA_NAME_DEF_STMT (origin)))
    origin = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (origin));
  return !origin                               ? NULL_TREE
         : TREE_CODE (origin) == COMPONENT_REF ? TREE_OPERAND (origin, 1)
         : TREE_CODE (origin) == SSA_NAME      ? SSA_NAME_VAR (origin)
                                               : origin;
}

void
describe_loads (cgraph_node *node, mp_source_function *loads)
{
  auto_vec<mp_body_call, 32> described;
  auto_vec<load, 4> found;
  mp_map seen = {};
  mp_map_intern (&seen, mp_pair (loads->line, loads->column), UINT32_MAX - 1);
  basic_block block;
  FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION (node->decl))
    FOR_EACH_STATEMENT (iterator, block)
      {
        gimple *statement = gsi_stmt (iterator);
        find_loads (statement, &found);
        mp_location where = describe_location (gimple_location (statement));
        tree callee = is_gimple_call (statement)
                          ? gimple_call_fndecl (statement)
                          : NULL_TREE;
        if ((found.is_empty () && !callee && !is_a<gcond *> (statement))
            || !has_line (statement)
            || mp_map_intern (&seen, mp_pair (where.line, where.column),
                              described.length ())
                   != described.length ())
          continue;
        mp_body_call entry = {};
        entry.file = where.file;
        entry.location = entry.caret = entry.start = entry.finish
            = { where.line, where.column };
        entry.callee = name_of (callee, "?");
        if (!found.is_empty ())
          {
            tree reference = found[0].reference;
            entry.callee = name_of (TREE_CODE (reference) == COMPONENT_REF
                                        ? TREE_OPERAND (reference, 1)
                                        : NULL_TREE,
                                    "*");
            MP_PUSH (
                entry.operands,
                mp_operand{ mp_hash_string (name_of (
                                origin_of (get_base_address (reference)), "")),
                            false });
          }
        MP_PUSH (entry.operands,
                 mp_operand{
                     mp_hash_string (name_of (gimple_get_lhs (statement), "")),
                     false });
        described.safe_push (entry);
      }
  mp_map_release (&seen);
  mp_add_body (loads, described.address (), described.length ());
}

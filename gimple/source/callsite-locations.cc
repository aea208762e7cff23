/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-locations.cc -- describe the calls of a function as the source has
   them, and give each a line and column of its own, which is all that later
   identifies it.  */
#include "gimple/source/callsite-locations.h"
#include "gimple/source/allocated-types.h"

#include "gimple/source/function-table.h"
#include "gimple/support/tail-calls.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/callsite-ids.h"
#include "profile/support/hash.h"

/* Return a location at COLUMN of the line of NEARBY, which is at WHERE.  */

static location_t
location_at_column (location_t nearby, expanded_location where,
                    unsigned column)
{
  location_t start = get_pure_location (linemap_resolve_location (
      line_table, LOCATION_LOCUS (nearby), LRK_MACRO_EXPANSION_POINT, NULL));
  location_t shifted = linemap_position_for_loc_and_offset (
      line_table, start, column - where.column);
  expanded_location reached = expand_location (shifted);
  if (reached.line == where.line && (unsigned) reached.column == column)
    return shifted;

  /* The line's map has no room for that column, so start another.  */
  return make_location_at (where.file, where.line, column, where.sysp);
}

/* Move CALL to LOCATION, within the same block.  */

static void
move_call (gcall *call, location_t location)
{
  tree block = gimple_block (call);
  gimple_set_location (call, location);
  gimple_set_block (call, block);
}

/* Return the location of WHERE.  */

static mp_line_column
line_column_of (expanded_location where)
{
  return { (uint32_t) where.line, (uint32_t) where.column };
}

/* Return where LOCATION is written, if that is not before USE in its file, as
   it is in the body of a macro.  Else return USE.  */

static mp_line_column
written_at (location_t location, expanded_location use)
{
  expanded_location where
      = expand_location_to_spelling_point (get_pure_location (location));
  bool follows = where.file && use.file && !strcmp (where.file, use.file)
                 && mp_pair (where.line, where.column)
                        >= mp_pair (use.line, use.column);
  return line_column_of (follows ? where : use);
}

/* Set the extent of CALL from its LOCATION.  */

static void
set_extent (mp_body_call *call, location_t location)
{
  expanded_location use = expand_location (location);
  call->file = use.file ? use.file : "";
  call->location = line_column_of (use);
  if (from_macro_expansion_at (get_pure_location (location)))
    {
      call->caret = written_at (location, use);
      bool in_argument
          = memcmp (&call->caret, &call->location, sizeof call->caret) != 0;
      call->start
          = in_argument ? written_at (get_start (location), use) : call->caret;
      call->finish = in_argument ? written_at (get_finish (location), use)
                                 : call->caret;
    }
  else
    {
      call->caret = call->location;
      call->start = line_column_of (expand_location (get_start (location)));
      call->finish = line_column_of (expand_location (get_finish (location)));
    }
}

/* Return the name or the value of OPERAND.  */

static mp_operand
describe_operand (tree operand)
{
  if (operand && TREE_CODE (operand) == ADDR_EXPR)
    operand = TREE_OPERAND (operand, 0);
  if (operand && TREE_CODE (operand) == COMPONENT_REF)
    operand = TREE_OPERAND (operand, 1);
  if (operand && TREE_CODE (operand) == INTEGER_CST)
    return { TREE_INT_CST_LOW (operand), true };
  if (operand && DECL_P (operand) && DECL_NAME (operand)
      && !DECL_ARTIFICIAL (operand))
    return { mp_hash_string (IDENTIFIER_POINTER (DECL_NAME (operand))),
             false };
  return { 0, false };
}

/* Return the description of the call at ITERATOR in FN.  */

static mp_body_call
describe_call (function *fn, gimple_stmt_iterator iterator)
{
  gcall *statement = as_a<gcall *> (gsi_stmt (iterator));
  mp_body_call call = {};
  set_extent (&call, gimple_location (statement));
  if (tree callee = gimple_call_fndecl (statement))
    {
      cgraph_node *node = cgraph_node::get (callee);
      node = node && !is_dispatched (node) ? node->ultimate_alias_target ()
                                           : NULL;
      call.callee = assembler_name (callee);
      call.target = node && has_source_body (node)
                        ? describe_function (node->decl)
                        : NULL;
      call.allocator = allocation_function (callee);
      call.from_new = gimple_call_from_new_or_delete (statement);
      call.constructor = DECL_CXX_CONSTRUCTOR_P (callee);
      call.destructor = DECL_CXX_DESTRUCTOR_P (callee);
    }
  MP_PUSH (call.operands, describe_operand (gimple_call_lhs (statement)));
  for (unsigned i = 0; i < gimple_call_num_args (statement); i++)
    MP_PUSH (call.operands, describe_operand (gimple_call_arg (statement, i)));
  call.in_tail = find_tail_position (fn, iterator) == IN_TAIL;
  return call;
}

void
describe_body (cgraph_node *node, mp_source_function *source)
{
  function *fn = DECL_STRUCT_FUNCTION (node->decl);
  auto_vec<gcall *, 32> statements;
  auto_vec<mp_body_call, 32> calls;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (!call || !callee_may_allocate (call))
          continue;
        /* What is inlined at a call without a BLOCK, as in a thunk, gets
           none.  */
        if (!gimple_block (call))
          gimple_set_block (call, DECL_INITIAL (node->decl));
        /* Once inlined, it would get the location of its callee.  */
        if (!expand_location (gimple_location (call)).line)
          move_call (call, expand_location (fn->function_end_locus).line
                               ? LOCATION_LOCUS (fn->function_end_locus)
                               : DECL_SOURCE_LOCATION (node->decl));
        if (!expand_location (gimple_location (call)).line)
          continue;
        statements.safe_push (call);
        calls.safe_push (describe_call (fn, iterator));
      }

  source->address_taken |= node->address_taken;
  mp_add_body (source, calls.address (), calls.length ());
  for (unsigned i = 0; i < statements.length (); i++)
    {
      location_t location = gimple_location (statements[i]);
      expanded_location where = expand_location (location);
      if ((uint32_t) where.column != calls[i].location.column)
        move_call (
            statements[i],
            location_at_column (location, where, calls[i].location.column));
      if (const char *result = describe_result (statements[i]))
        {
          char *line
              = xasprintf ("\n%u,%u,%s", calls[i].location.line - source->line,
                           calls[i].location.column, result);
          source->results
              = reconcat (source->results,
                          source->results ? source->results : "", line, NULL);
          free (line);
        }
    }
}

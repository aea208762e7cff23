/* SPDX-License-Identifier: GPL-3.0-or-later */
/* tail-calls.cc -- find tail calls, and give one a second way to be made.

   Both builds put code after calls, which turns a tail call into a frame.  A
   program may rely on an endless chain of them, across files and through
   pointers, so no analysis of one unit can tell which are safe.  Instead such
   a call is duplicated.  The copy stays a jump, and a test at run time takes
   it once the chain has grown long.  */
#include "gimple/support/tail-calls.h"

/* Return what STATEMENT leaves of a tail call before it.  */

static tail_position
effect_on_tail_call (gimple *statement)
{
  if (is_gimple_debug (statement) || gimple_clobber_p (statement)
      || gimple_code (statement) == GIMPLE_LABEL
      || gimple_code (statement) == GIMPLE_PREDICT
      || gimple_code (statement) == GIMPLE_NOP)
    return IN_TAIL;
  if (!is_gimple_assign (statement))
    return NOT_IN_TAIL;
  if (!is_gimple_reg (gimple_assign_lhs (statement))
      || gimple_assign_load_p (statement))
    return NOT_IN_TAIL;
  return (gimple_assign_cast_p (statement)
          || gimple_assign_single_p (statement))
                 && is_gimple_reg (gimple_assign_rhs1 (statement))
             ? IN_TAIL
             : BEFORE_ARITHMETIC;
}

tail_position
find_tail_position (function *fn, gimple_stmt_iterator iterator)
{
  tail_position position = IN_TAIL;
  gsi_next (&iterator);
  /* The bound ends an endless loop of empty blocks.  */
  for (int blocks = n_basic_blocks_for_fn (fn); blocks > 0; blocks--)
    {
      for (; !gsi_end_p (iterator) && position != NOT_IN_TAIL;
           gsi_next (&iterator))
        if (is_a<greturn *> (gsi_stmt (iterator)))
          return position;
        else
          position = MAX (position, effect_on_tail_call (gsi_stmt (iterator)));
      basic_block block = gsi_bb (iterator);
      edge next = single_succ_p (block) ? single_succ_edge (block)
                                        : find_fallthru_edge (block->succs);
      if (position == NOT_IN_TAIL || !next || next->dest->index == EXIT_BLOCK)
        break;
      iterator = gsi_start_bb (next->dest);
    }
  return NOT_IN_TAIL;
}

gcall *
duplicate_call (gcall *call, tree value, uint64_t constant,
                profile_probability probability)
{
  gcond *test = gimple_build_cond (
      EQ_EXPR, value, build_int_cst (TREE_TYPE (value), constant), NULL, NULL);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_insert_before (&iterator, test, GSI_SAME_STMT);
  basic_block head = gimple_bb (test);
  edge to_call = split_block (head, test);
  edge from_call = split_block (to_call->dest, call);

  basic_block side = create_empty_bb (head);
  if (current_loops)
    add_bb_to_loop (side, head->loop_father);
  edge to_copy = make_edge (head, side, EDGE_TRUE_VALUE);
  edge from_copy
      = make_single_succ_edge (side, from_call->dest, EDGE_FALLTHRU);
  to_call->flags = EDGE_FALSE_VALUE;
  to_copy->probability = probability;
  to_call->probability = probability.invert ();
  side->count = to_copy->count ();
  to_call->dest->count = to_call->count ();

  gcall *copy = as_a<gcall *> (gimple_copy (call));
  gimple_set_vdef (copy, NULL_TREE);
  tree result = gimple_call_lhs (call);
  if (result && TREE_CODE (result) == SSA_NAME)
    {
      gimple_call_set_lhs (call, copy_ssa_name (result));
      gimple_call_set_lhs (copy, copy_ssa_name (result));
      update_stmt (call);
      gphi *merge = create_phi_node (result, from_call->dest);
      add_phi_arg (merge, gimple_call_lhs (call), from_call, UNKNOWN_LOCATION);
      add_phi_arg (merge, gimple_call_lhs (copy), from_copy, UNKNOWN_LOCATION);
    }
  iterator = gsi_start_bb (side);
  gsi_insert_after (&iterator, copy, GSI_NEW_STMT);
  maybe_duplicate_eh_stmt (copy, call);
  return copy;
}

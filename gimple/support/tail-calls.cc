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

edge
isolate_call (gcall *call)
{
  gimple_stmt_iterator before = gsi_for_stmt (call);
  gsi_prev (&before);
  edge entry = gsi_end_p (before)
                   ? split_block_after_labels (gimple_bb (call))
                   : split_block (gimple_bb (call), gsi_stmt (before));
  edge exit = stmt_ends_bb_p (call) ? find_fallthru_edge (entry->dest->succs)
                                    : split_block (entry->dest, call);
  if (exit && stmt_ends_bb_p (call))
    exit = single_pred_edge (split_edge (exit));

  /* The results of the copies will meet in a PHI.  */
  tree result = gimple_call_lhs (call);
  if (exit && result && TREE_CODE (result) == SSA_NAME)
    {
      gimple_call_set_lhs (call, copy_ssa_name (result));
      update_stmt (call);
      add_phi_arg (create_phi_node (result, exit->dest),
                   gimple_call_lhs (call), exit, UNKNOWN_LOCATION);
    }
  return entry;
}

gcall *
copy_isolated_call (gcall *call)
{
  basic_block block = gimple_bb (call);
  basic_block side = create_empty_bb (block->prev_bb);
  if (current_loops)
    add_bb_to_loop (side, block->loop_father);
  if (current_loops && !single_succ_p (block))
    loops_state_set (LOOPS_NEED_FIXUP);

  gcall *copy = as_a<gcall *> (gimple_copy (call));
  gimple_set_vdef (copy, NULL_TREE);
  tree result = gimple_call_lhs (call);
  if (result && TREE_CODE (result) == SSA_NAME)
    gimple_call_set_lhs (copy, copy_ssa_name (result));
  gimple_stmt_iterator iterator = gsi_start_bb (side);
  gsi_insert_after (&iterator, copy, GSI_NEW_STMT);
  maybe_duplicate_eh_stmt (copy, call);

  edge old;
  edge_iterator successors;
  FOR_EACH_EDGE (old, successors, block->succs)
    {
      edge added = make_edge (side, old->dest, old->flags);
      added->probability = old->probability;
      for (gphi_iterator phis = gsi_start_phis (old->dest); !gsi_end_p (phis);
           gsi_next (&phis))
        {
          tree value = PHI_ARG_DEF_FROM_EDGE (phis.phi (), old);
          add_phi_arg (phis.phi (),
                       value == result ? gimple_call_lhs (copy) : value, added,
                       UNKNOWN_LOCATION);
        }
    }
  return copy;
}

gcall *
duplicate_call (gcall *call, tree value, tree constant,
                profile_probability probability)
{
  edge to_call = isolate_call (call);
  gcall *copy = copy_isolated_call (call);
  gimple_stmt_iterator end = gsi_last_bb (to_call->src);
  gsi_insert_after (&end,
                    gimple_build_cond (EQ_EXPR, value, constant, NULL, NULL),
                    GSI_NEW_STMT);
  edge to_copy = make_edge (to_call->src, gimple_bb (copy), EDGE_TRUE_VALUE);
  to_call->flags = EDGE_FALSE_VALUE;
  to_copy->probability = probability;
  to_call->probability = probability.invert ();
  to_copy->dest->count = to_copy->count ();
  to_call->dest->count = to_call->count ();
  return copy;
}

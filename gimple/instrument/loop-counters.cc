/* SPDX-License-Identifier: GPL-3.0-or-later */
/* loop-counters.cc -- find what lets a whole loop be counted at once.

   A sweep over an array is so quick that even one more instruction in it
   shows.  If the loop is one block whose trip count is known on entry, the
   accesses of a pointer that only steps are counted before it, at their first
   address.  */
#include "gimple/instrument/instrument.h"

#include "gimple/instrument/counter-asm.h"

tree
count_iterations (basic_block block, gimple_seq *statements)
{
  class loop *loop = block->loop_father;
  edge exit = loop->header == block && loop->num_nodes <= 2
                  ? single_exit (loop)
                  : NULL;
  tree_niter_desc trips;
  if (!exit || exit->src != block || !empty_block_p (loop->latch)
      || bb_has_abnormal_pred (block)
      || !number_of_iterations_exit (loop, exit, &trips, false)
      || !integer_zerop (trips.may_be_zero)
      || contains_abnormal_ssa_name_p (trips.niter))
    return NULL_TREE;
  tree count = fold_build2 (
      PLUS_EXPR, uint64_type_node,
      fold_convert (uint64_type_node, unshare_expr (trips.niter)),
      build_one_cst (uint64_type_node));
  return force_gimple_operand (count, statements, true, NULL_TREE);
}

/* Return what OPERAND of a reference is when LOOP is entered, or NULL unless
   it then stays or steps evenly.  */

static tree
value_on_entry (class loop *loop, tree operand)
{
  if (TREE_CODE (operand) != SSA_NAME
      || expr_invariant_in_loop_p (loop, operand))
    return operand;
  gphi *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (operand));
  affine_iv stepping;
  if (!phi || !simple_iv (loop, loop, operand, &stepping, false))
    return NULL_TREE;
  return unshare_expr (
      PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop)));
}

tree
first_reference (basic_block block, tree reference, gimple_seq *statements)
{
  tree first = copy_node (reference);
  for (int i = 0; i < TREE_OPERAND_LENGTH (first); i++)
    if (TREE_OPERAND (first, i)
        && !(TREE_OPERAND (first, i)
             = value_on_entry (block->loop_father, TREE_OPERAND (first, i))))
      return NULL_TREE;

  gimple_seq computing = NULL;
  tree address = compute_address (first, &computing);
  if (TREE_CODE (address) != SSA_NAME)
    return NULL_TREE;
  gimple_seq_add_seq (statements, computing);
  return build2 (MEM_REF, char_type_node, address,
                 build_zero_cst (ptr_type_node));
}

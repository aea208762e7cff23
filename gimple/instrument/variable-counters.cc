/* SPDX-License-Identifier: GPL-3.0-or-later */
/* variable-counters.cc -- count the accesses to static data.

   The code counts how often it names a variable, and a table lets the profiler
   find those that are reached through pointers.  */

#include "gimple/instrument/instrument.h"

#include "gimple/instrument/callsite-table.h"
#include "gimple/source/variables.h"
#include "gimple/support/decl-cache.h"
#include "gimple/support/passes.h"
#include "gimple/support/tree-utils.h"

static tree
note_variable (tree *operand, int *, void *data)
{
  vec<tree> *named = static_cast<vec<tree> *> (data);
  if (VAR_P (*operand) && is_global_var (*operand)
      && has_attribute (*operand, NAME_ATTRIBUTE)
      && !named->contains (*operand))
    named->safe_push (*operand);
  return NULL_TREE;
}

static gimple_seq
count_mention (tree decl)
{
  static const char name[] = "__memprof_mentions_v1";
  tree table = cached_decl (name);
  if (!table)
    table = cache_decl (
        name, declare_external (VAR_DECL, name,
                                build_array_type_nelts (
                                    uint64_type_node, MP_MENTIONS_MASK + 1)));
  varpool_node::get_create (table);
  TREE_ADDRESSABLE (decl) = 1;
  gimple_seq statements = NULL;
  tree index = make_ssa_name (sizetype);
  gimple_seq_add_stmt (
      &statements,
      gimple_build_assign (index, NOP_EXPR, build_fold_addr_expr (decl)));
  tree masked = make_ssa_name (sizetype);
  gimple_seq_add_stmt (&statements,
                       gimple_build_assign (masked, BIT_AND_EXPR, index,
                                            size_int (MP_MENTIONS_MASK)));
  tree element = build4 (ARRAY_REF, uint64_type_node, table, masked, NULL_TREE,
                         NULL_TREE);
  tree count = make_ssa_name (uint64_type_node);
  gimple_seq_add_stmt (&statements, gimple_build_assign (count, element));
  count = gimple_build (&statements, PLUS_EXPR, uint64_type_node, count,
                        build_one_cst (uint64_type_node));
  gimple_seq_add_stmt (&statements,
                       gimple_build_assign (unshare_expr (element), count));
  return statements;
}

void
count_mentions (function *fn)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      auto_vec<tree> named;
      vec<tree> *list = &named;
      for (gphi_iterator phi = gsi_start_phis (block); !gsi_end_p (phi);
           gsi_next (&phi))
        for (unsigned i = 0; i < gimple_phi_num_args (phi.phi ()); i++)
          walk_tree (gimple_phi_arg_def_ptr (phi.phi (), i), note_variable,
                     list, NULL);
      FOR_EACH_STATEMENT (iterator, block)
        for (unsigned i = 0; !is_gimple_debug (gsi_stmt (iterator))
                             && i < gimple_num_ops (gsi_stmt (iterator));
             i++)
          walk_tree (gimple_op_ptr (gsi_stmt (iterator), i), note_variable,
                     list, NULL);
      /* A call that returns twice must start its block.  */
      gimple_stmt_iterator start = gsi_after_labels (block);
      for (tree decl : named)
        if (!bb_has_abnormal_pred (block) || bb_has_eh_pred (block))
          gsi_insert_seq_before (&start, count_mention (decl), GSI_SAME_STMT);
    }
}

void
list_variables (void *, void *)
{
  varpool_node *node;
  FOR_EACH_DEFINED_VARIABLE (node)
  {
    tree decl = node->decl;
    const char *name = attribute_text (decl, NAME_ATTRIBUTE);
    if (name && asm_out_file && TREE_ASM_WRITTEN (decl) && !node->alias
        && !node->in_other_partition && !DECL_EXTERNAL (decl)
        && tree_fits_uhwi_p (DECL_SIZE_UNIT (decl)))
      add_variable (targetm.strip_name_encoding (assembler_name (decl)),
                    tree_to_uhwi (DECL_SIZE_UNIT (decl)), name);
  }
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* counter-asm.cc -- what the targets need to build a counter.  */
#include "gimple/instrument/counter-asm.h"

void
add_operand (vec<tree, va_gc> **operands, const char *constraint, tree value)
{
  tree text = build_string (strlen (constraint) + 1, constraint);
  vec_safe_push (*operands,
                 build_tree_list (build_tree_list (NULL_TREE, text), value));
}

gimple *
build_counter_asm (const char *text, tree counter,
                   const char *weight_constraint, tree weight,
                   const char *byte_constraint, tree byte)
{
  vec<tree, va_gc> *inputs = NULL;
  vec<tree, va_gc> *outputs = NULL;
  add_operand (&outputs, "=&r", counter);
  add_operand (&inputs, "0", counter);
  add_operand (&inputs, weight_constraint, weight);
  add_operand (&inputs, byte_constraint, byte);
  return gimple_build_asm_vec (text, inputs, outputs, NULL, NULL);
}

tree
compute_address (tree reference, gimple_seq *statements)
{
  tree offset = fold_convert (sizetype, TREE_OPERAND (reference, 1));
  tree address
      = TREE_CODE (reference) == MEM_REF
            ? fold_build_pointer_plus (TREE_OPERAND (reference, 0), offset)
            : tree_mem_ref_addr (ptr_type_node, reference);
  return force_gimple_operand (unshare_expr (address), statements, true,
                               NULL_TREE);
}

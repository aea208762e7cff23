/* SPDX-License-Identifier: GPL-3.0-or-later */
/* marks-word.cc -- access the thread's marks in line.  Up to here the
   optimizers have seen calls, which they can remove in pairs.  */
#include "gimple/rewrite/marks-word.h"

#include "gimple/instrument/counter-asm.h"
#include "gimple/instrument/target/target.h"
#include "gimple/instrument/tls.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"

/* Return a volatile asm with TEXT, whose operands are FIRST, the further
   output SECOND and INPUT.  The last two may be NULL_TREE.  */

static gasm *
build_marks_asm (const char *text, tree first, tree second, tree input)
{
  vec<tree, va_gc> *inputs = NULL;
  vec<tree, va_gc> *outputs = NULL;
  add_operand (&outputs, "=&r", first);
  if (second)
    add_operand (&outputs, "=&r", second);
  if (input)
    add_operand (&inputs, "r", input);
  gasm *statement = gimple_build_asm_vec (text, inputs, outputs, NULL, NULL);
  gimple_asm_set_volatile (statement, true);
  for (tree output : { first, second })
    if (output)
      SSA_NAME_DEF_STMT (output) = statement;
  return statement;
}

gimple *
build_marks_load (tree marks)
{
  if (inline_marks)
    return build_marks_asm (inline_marks->load, marks, NULL_TREE, NULL_TREE);
  return gimple_build_assign (
      marks, thread_variable (MP_MARKS_WORD, uint64_type_node));
}

/* Add to STATEMENTS one that inverts BITS, and return its result.  */

static tree
add_complement (gimple_seq *statements, tree bits)
{
  return gimple_build (statements, BIT_NOT_EXPR, uint64_type_node, bits);
}

void
expand_marks_call (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!inline_marks || !callee || !DECL_ARTIFICIAL (callee)
      || !DECL_EXTERNAL (callee))
    return;
  bool sets = !strcmp (assembler_name (callee), MP_SET_MARKS);
  if (!sets && strcmp (assembler_name (callee), MP_CLEAR_MARKS) != 0)
    return;

  gimple_seq statements = NULL;
  tree bits = gimple_call_arg (call, 0);
  tree scratch = make_ssa_name (uint64_type_node);
  tree outer = sets ? make_ssa_name (uint64_type_node) : NULL_TREE;
  gasm *update
      = sets ? build_marks_asm (inline_marks->fetch_or, scratch, outer, bits)
             : build_marks_asm (inline_marks->keep, scratch, NULL_TREE,
                                add_complement (&statements, bits));
  gimple_seq_add_stmt (&statements, update);
  if (tree changed = gimple_call_lhs (call))
    {
      tree clear = add_complement (&statements, outer);
      gimple_seq_add_stmt (
          &statements,
          gimple_build_assign (changed, BIT_AND_EXPR, clear, bits));
    }
  gimple_seq_set_location (statements, gimple_location (call));
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  unlink_stmt_vdef (call);
  if (tree vdef = gimple_vdef (call))
    release_ssa_name (vdef);
  gsi_insert_seq_before (&iterator, statements, GSI_SAME_STMT);
  gsi_remove (&iterator, true);
}

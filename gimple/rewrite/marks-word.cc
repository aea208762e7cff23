/* SPDX-License-Identifier: GPL-3.0-or-later */
/* marks-word.cc -- access the thread's marks.  Up to here the optimizers have
   seen calls, which they can remove in pairs.

   The bundled allocator has the word in its static TLS, where an access is
   quick.  An object refers to all of that library weakly, and tests whether it
   is there.  So it links into any program, and needs no static TLS of its own
   when it is loaded with dlopen.  For other allocators each object has a weak
   definition of another word, which it reaches by the general TLS model.  That
   takes a function, since compiled code would keep the address while a fiber
   moves to another thread.  */

#include "gimple/rewrite/rewrite.h"

#include "gimple/instrument/counter-asm.h"
#include "gimple/instrument/target/target.h"
#include "gimple/instrument/tls.h"
#include "gimple/match/wrap-calls.h"
#include "gimple/support/decl-cache.h"
#include "gimple/support/tail-calls.h"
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

gcall *
guard_call (gcall *call)
{
  tree symbol = runtime_function (
      MP_SET_MARKS, build_function_type_list (uint64_type_node,
                                              uint64_type_node, NULL_TREE));
  declare_weak (symbol);
  return duplicate_call (call, build_fold_addr_expr (symbol),
                         null_pointer_node,
                         profile_probability::very_unlikely ());
}

/* Add to STATEMENTS a call that finds the objects' own word, and return a
   reference to that.  */

static tree
own_word (gimple_seq *statements)
{
  bool defined = cached_decl (MP_OWN_MARKS_ADDRESS);
  tree function
      = runtime_function (MP_OWN_MARKS_ADDRESS,
                          build_function_type_list (ptr_type_node, NULL_TREE));
  if (!defined)
    {
      DECL_VISIBILITY (function) = VISIBILITY_HIDDEN;
      fputs ("\t.pushsection .tbss." MP_OWN_MARKS_WORD
             ",\"awTG\",%nobits," MP_OWN_MARKS_WORD ",comdat\n"
             "\t.weak " MP_OWN_MARKS_WORD "\n"
             "\t.type " MP_OWN_MARKS_WORD ",%object\n"
             "\t.size " MP_OWN_MARKS_WORD ",8\n"
             "\t.balign 8\n" MP_OWN_MARKS_WORD ":\t.zero 8\n"
             "\t.section .text." MP_OWN_MARKS_ADDRESS
             ",\"axG\",%progbits," MP_OWN_MARKS_ADDRESS ",comdat\n"
             "\t.weak " MP_OWN_MARKS_ADDRESS "\n"
             "\t.type " MP_OWN_MARKS_ADDRESS ",%function\n"
             "\t.balign 4\n" MP_OWN_MARKS_ADDRESS ":\t.cfi_startproc\n",
             asm_out_file);
      write_own_marks_address ();
      fputs ("\t.cfi_endproc\n\t.popsection\n", asm_out_file);
    }
  gcall *call = gimple_build_call (function, 0);
  gimple_call_set_lhs (call, make_ssa_name (ptr_type_node));
  gimple_seq_add_stmt (statements, call);
  return build2 (MEM_REF, uint64_type_node, gimple_call_lhs (call),
                 build_zero_cst (ptr_type_node));
}

/* Return the allocator's word.  */

static tree
allocators_word ()
{
  bool declared = cached_decl (MP_MARKS_WORD);
  tree word = thread_variable (MP_MARKS_WORD, uint64_type_node);
  if (!declared)
    fputs ("\t.weak " MP_MARKS_WORD "\n", asm_out_file);
  return word;
}

/* Put STATEMENTS before CALL, at its location.  */

static void
insert_before (gcall *call, gimple_seq statements)
{
  gimple_seq_set_location (statements, gimple_location (call));
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_insert_seq_before (&iterator, statements, GSI_SAME_STMT);
}

tree
load_marks (gcall *call, bool own)
{
  gimple_seq statements = NULL;
  tree marks = make_ssa_name (uint64_type_node);
  tree word = own ? own_word (&statements) : allocators_word ();
  if (inline_marks && !own)
    gimple_seq_add_stmt (
        &statements,
        build_marks_asm (inline_marks->load, marks, NULL_TREE, NULL_TREE));
  else
    gimple_seq_add_stmt (&statements, gimple_build_assign (marks, word));
  insert_before (call, statements);
  return marks;
}

/* Add to STATEMENTS those that compute LEFT & ~RIGHT, and return the
   result.  */

static tree
without (gimple_seq *statements, tree left, tree right)
{
  return gimple_build (
      statements, BIT_AND_EXPR, uint64_type_node, left,
      gimple_build (statements, BIT_NOT_EXPR, uint64_type_node, right));
}

/* Add to STATEMENTS what CALL does, on the objects' own word.  Return its
   result, if it has one.  runtime/common/marks.c says what that is.  */

static tree
expand_on_own_word (gcall *call, gimple_seq *statements)
{
  tree argument = gimple_call_arg (call, 0);
  tree one = build_one_cst (uint64_type_node);
  tree word = own_word (statements);
  tree outer = make_ssa_name (uint64_type_node);
  gimple_seq_add_stmt (statements, gimple_build_assign (outer, word));
  tree marks;
  tree result = NULL_TREE;
  if (calls_runtime (call, MP_SET_MARKS))
    {
      marks = gimple_build (statements, BIT_IOR_EXPR, uint64_type_node, outer,
                            argument);
      result = without (statements, argument, outer);
    }
  else if (calls_runtime (call, MP_CLEAR_MARKS))
    marks = without (statements, outer, argument);
  else if (calls_runtime (call, MP_RESTORE_MARKS))
    marks = gimple_build (statements, MINUS_EXPR, uint64_type_node, argument,
                          one);
  else
    {
      marks = tree_to_uhwi (argument) == MP_SAVE_FOR_SWITCH
                  ? build_zero_cst (uint64_type_node)
                  : outer;
      result
          = gimple_build (statements, PLUS_EXPR, uint64_type_node, outer, one);
    }
  gimple_seq_add_stmt (statements,
                       gimple_build_assign (unshare_expr (word), marks));
  return result;
}

/* Likewise on the allocator's word, for a CALL that sets or clears marks.  */

static tree
expand_inline (gcall *call, gimple_seq *statements)
{
  tree bits = gimple_call_arg (call, 0);
  tree scratch = make_ssa_name (uint64_type_node);
  allocators_word ();
  if (calls_runtime (call, MP_CLEAR_MARKS))
    {
      tree kept
          = gimple_build (statements, BIT_NOT_EXPR, uint64_type_node, bits);
      gimple_seq_add_stmt (
          statements,
          build_marks_asm (inline_marks->keep, scratch, NULL_TREE, kept));
      return NULL_TREE;
    }
  tree outer = make_ssa_name (uint64_type_node);
  gimple_seq_add_stmt (statements, build_marks_asm (inline_marks->fetch_or,
                                                    scratch, outer, bits));
  return without (statements, bits, outer);
}

bool
expand_thread_state_call (gcall *call)
{
  bool is_quick = calls_runtime (call, MP_SET_MARKS)
                  || calls_runtime (call, MP_CLEAR_MARKS);
  if (!is_quick && !calls_runtime (call, MP_SAVE_MARKS)
      && !calls_runtime (call, MP_RESTORE_MARKS)
      && !calls_runtime (call, MP_LEAVE_REGION))
    return false;
  bool own = has_attribute (gimple_call_fndecl (call), OWN_MARKS_ATTRIBUTE);
  if (!own)
    remove_call (guard_call (call));
  if (!own && !(is_quick && inline_marks))
    return true;

  gimple_seq statements = NULL;
  tree result = (own ? expand_on_own_word : expand_inline) (call, &statements);
  if (gimple_call_lhs (call))
    gimple_seq_add_stmt (&statements,
                         gimple_build_assign (gimple_call_lhs (call), result));
  insert_before (call, statements);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  unlink_stmt_vdef (call);
  if (tree vdef = gimple_vdef (call))
    release_ssa_name (vdef);
  gsi_remove (&iterator, true);
  return true;
}

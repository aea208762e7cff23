/* SPDX-License-Identifier: GPL-3.0-or-later */
/* context-hash.cc -- make a function keep the hash of its thread's calling
   context.

   A call that may allocate becomes

   outer = hash; hash = outer * MP_CONTEXT_HASH_MULTIPLIER + INCREMENT; CALL;
   hash = outer;

   where INCREMENT stands for the call's inline stack.  A landing pad restores
   the hash too.  The profiler looks the hash up at each allocation, and
   unwinds the stack only when it has not seen it.  So an allocation costs the
   same at any depth, and no code needs frame pointers.

   Tail calls keep their frames too, up to MP_MAX_TAIL_CALLS in a row.  Those
   after that are jumps, and the contexts below them are marked as
   truncated.  */
#include "gimple/instrument/instrument.h"

#include "gimple/instrument/callsite-table.h"
#include "gimple/instrument/tls.h"
#include "gimple/source/function-table.h"
#include "gimple/support/tail-calls.h"
#include "gimple/support/tree-utils.h"
#include "profile/format/abi.h"

/* Return VALUE as a constant of the hash's type.  */

static tree
hash_constant (uint64_t value)
{
  return build_int_cstu (uint64_type_node, value);
}

/* Return whether CALL is a tail call that may be one of an endless chain.  */

static bool
may_have_to_jump (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return (gimple_call_tail_p (call) || gimple_call_must_tail_p (call))
         && !allocation_function (callee)
         && !(gimple_call_flags (call) & ECF_LEAF);
}

/* Return whether CALL must be part of the context hash.  */

static bool
needs_tracking (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  cgraph_node *node = callee ? cgraph_node::get (callee) : NULL;
  return callee_may_allocate (call)
         && !(may_have_to_jump (call) && stmt_ends_bb_p (call))
         && !(gimple_call_flags (call) & ECF_RETURNS_TWICE)
         && !(node && !is_dispatched (node)
              && marked_as_not_allocating (
                  node->ultimate_alias_target ()->decl));
}

/* Return a statement that sets the context hash to VALUE.  */

static gimple *
build_set_hash (tree value)
{
  return gimple_build_assign (tls_slot (MP_TLS_CONTEXT_HASH), value);
}

/* Add to STATEMENTS one that computes LEFT CODE RIGHT, and return its
   result.  */

static tree
compute (gimple_seq *statements, tree_code code, tree left, tree right)
{
  tree result = make_ssa_name (uint64_type_node);
  gimple_seq_add_stmt (statements,
                       gimple_build_assign (result, code, left, right));
  return result;
}

/* Put STATEMENTS before CALL.  */

static void
insert_before (gcall *call, gimple_seq statements)
{
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_insert_seq_before (&iterator, statements, GSI_SAME_STMT);
}

/* Add CALL to the context hash, which is OUTER until then.  Return the new
   hash.  */

static tree
track_call (gcall *call, tree outer)
{
  gimple_seq before = NULL;
  tree scaled = compute (&before, MULT_EXPR, outer,
                         hash_constant (MP_CONTEXT_HASH_MULTIPLIER));
  tree inner = compute (&before, PLUS_EXPR, scaled,
                        hash_constant ((int32_t) add_callsite (call)));
  gimple_seq_add_stmt (&before, build_set_hash (inner));
  insert_before (call, before);
  /* A jump would take this frame off the stack.  */
  gimple_call_set_tail (call, false);
  gimple_call_set_must_tail (call, false);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  insert_after_call (&iterator, build_set_hash (outer));
  return inner;
}

/* Likewise for the tail call CALL, unless it ends a long chain of them.  Its
   function was entered with ENTERED in tail_calls_slot.  */

static void
track_tail_call (gcall *call, tree outer, tree entered)
{
  /* After any other call than a tail call, this difference is arbitrary.  */
  gimple_seq statements = NULL;
  tree length = compute (&statements, MINUS_EXPR, entered, outer);
  insert_before (call, statements);

  gcall *jump = duplicate_call (
      call, length, build_int_cst (TREE_TYPE (length), MP_MAX_TAIL_CALLS),
      profile_probability::unlikely ());
  insert_before (jump,
                 build_set_hash (hash_constant (MP_TRUNCATED_CONTEXT_HASH)));
  insert_before (jump,
                 gimple_build_assign (tail_calls_slot (),
                                      hash_constant (MP_TRUNCATED_CONTEXT_HASH
                                                     + MP_MAX_TAIL_CALLS)));

  /* An arbitrary length becomes MP_MAX_TAIL_CALLS, and then 0.  */
  tree inner = track_call (call, outer);
  statements = NULL;
  length = compute (&statements, MIN_EXPR, length,
                    hash_constant (MP_MAX_TAIL_CALLS));
  length = compute (&statements, TRUNC_MOD_EXPR, length,
                    hash_constant (MP_MAX_TAIL_CALLS));
  length = compute (&statements, PLUS_EXPR, length, hash_constant (1));
  tree word = compute (&statements, PLUS_EXPR, inner, length);
  gimple_seq_add_stmt (&statements,
                       gimple_build_assign (tail_calls_slot (), word));
  insert_before (call, statements);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  insert_after_call (&iterator,
                     gimple_build_assign (tail_calls_slot (), entered));
}

/* Return a register that has the value of VARIABLE on entry to FN.  */

static tree
load_on_entry (function *fn, tree variable, const char *name)
{
  tree value = create_tmp_reg (uint64_type_node, name);
  gsi_insert_on_edge_immediate (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)),
                                gimple_build_assign (value, variable));
  return value;
}

void
track_calls (function *fn)
{
  auto_vec<gcall *> tracked;
  auto_vec<gcall *> returning_twice;
  auto_vec<gcall *> inheriting;
  /* Whether control can come back by an edge that no tracked call
     prepares.  */
  bool comes_back = false;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (call && needs_tracking (call))
          tracked.safe_push (call);
        else if (calls_runtime (call, MP_INHERIT_CONTEXT))
          inheriting.safe_push (call);
        else if (call
                 && (gimple_call_flags (call) & ECF_RETURNS_TWICE
                     || gimple_call_builtin_p (call,
                                               BUILT_IN_SETJMP_RECEIVER)))
          returning_twice.safe_push (call);
        else
          comes_back |= stmt_can_throw_internal (fn, gsi_stmt (iterator));
      }
  if (tracked.is_empty ())
    return;

  comes_back |= !returning_twice.is_empty ();
  tree outer = comes_back ? load_on_entry (fn, tls_slot (MP_TLS_CONTEXT_HASH),
                                           "memprof_hash")
                          : create_tmp_reg (uint64_type_node, "memprof_hash");
  for (gcall *call : inheriting)
    {
      gimple_stmt_iterator iterator = gsi_for_stmt (call);
      insert_after_call (
          &iterator,
          gimple_build_assign (outer, tls_slot (MP_TLS_CONTEXT_HASH)));
    }
  tree entered = NULL_TREE;
  FOR_EACH_BB_FN (block, fn)
    if (bb_has_eh_pred (block))
      {
        gimple_stmt_iterator start = gsi_after_labels (block);
        gsi_insert_before (&start, build_set_hash (outer), GSI_SAME_STMT);
      }
  for (gcall *call : tracked)
    {
      if (!comes_back)
        insert_before (
            call, gimple_build_assign (outer, tls_slot (MP_TLS_CONTEXT_HASH)));
      if (!may_have_to_jump (call))
        track_call (call, outer);
      else
        {
          if (!entered)
            entered = load_on_entry (fn, tail_calls_slot (), "memprof_tails");
          track_tail_call (call, outer, entered);
        }
    }
  for (gcall *call : returning_twice)
    {
      gimple_stmt_iterator iterator = gsi_for_stmt (call);
      insert_after_call (&iterator, build_set_hash (outer));
    }
  gsi_commit_edge_inserts ();
}

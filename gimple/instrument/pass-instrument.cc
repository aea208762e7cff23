/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pass-instrument.cc -- make a function tell the profiler where it is.

   This is the last GIMPLE pass, so it changes no optimization before it.  Each
   thread keeps a hash of its call path.  A call that may allocate becomes

     outer = path;
     path = outer * MP_CONTEXT_HASH_MULTIPLIER + STEP;
     CALL;
     path = outer;

   where STEP stands for the call's inline stack.  A landing pad restores the
   path too.  The profiler looks the hash up at each allocation, and unwinds
   the stack only when it has not seen it.  So an allocation costs the same at
   any depth, and no code needs frame pointers.  count.cc adds the accesses.

   Tail calls keep their frames too, up to MP_MAX_TAIL_CALLS in a row.  Those
   after that are jumps, and the contexts below them are marked as cut.  */
#include "gimple/memprof.h"

/* Return the profiler's thread-local variable NAME, of TYPE.  */

static tree
thread_variable (const char *name, tree type)
{
  if (tree known = remembered (name))
    return known;
  tree variable = remember (name, declare_external (VAR_DECL, name, type));
  set_decl_tls_model (variable, TLS_MODEL_INITIAL_EXEC);
  /* Other functions change it, whatever alias analysis has found.  */
  TREE_THIS_VOLATILE (variable) = TREE_ADDRESSABLE (variable) = 1;
  return variable;
}

tree
thread_word (mp_tls_slot word)
{
  tree state = thread_variable (
      "__memprof_thread_v1",
      build_array_type_nelts (uint64_type_node, MP_TLS_SLOTS));
  return build4 (ARRAY_REF, uint64_type_node, state, size_int (word),
                 NULL_TREE, NULL_TREE);
}

/* Return the variable that has the path plus the length of the chain of tail
   calls that led to it.  */

static tree
tail_calls_word ()
{
  return thread_variable ("__memprof_tail_calls_v1", uint64_type_node);
}

/* Return VALUE as a constant of the path's type.  */

static tree
path_constant (uint64_t value)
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

/* Return whether CALL must be on the path.  */

static bool
needs_tracking (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  cgraph_node *node = callee ? cgraph_node::get (callee) : NULL;
  return callee_may_allocate (call)
         && !(may_have_to_jump (call) && stmt_ends_bb_p (call))
         && !(gimple_call_flags (call) & ECF_RETURNS_TWICE)
         && !(node
              && marked_as_not_allocating (
                  node->ultimate_alias_target ()->decl));
}

/* Return a statement that sets the path to VALUE.  */

static gimple *
build_set_path (tree value)
{
  return gimple_build_assign (thread_word (MP_TLS_CONTEXT_HASH), value);
}

/* Add to STATEMENTS one that computes LEFT CODE RIGHT, and return its result.
 */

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

/* Put CALL on the path, which is OUTER until then.  Return the new path.  */

static tree
track_call (gcall *call, tree outer)
{
  gimple_seq before = NULL;
  tree scaled = compute (&before, MULT_EXPR, outer,
                         path_constant (MP_CONTEXT_HASH_MULTIPLIER));
  tree inner = compute (&before, PLUS_EXPR, scaled,
                        path_constant ((int32_t) add_site (call)));
  gimple_seq_add_stmt (&before, build_set_path (inner));
  insert_before (call, before);
  /* A jump would take this frame off the stack.  */
  gimple_call_set_tail (call, false);
  gimple_call_set_must_tail (call, false);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  insert_after_call (&iterator, build_set_path (outer));
  return inner;
}

/* Likewise for the tail call CALL, unless it ends a long chain of them.  Its
   function was entered with ENTERED in tail_calls_word.  */

static void
track_tail_call (gcall *call, tree outer, tree entered)
{
  /* After any other call than a tail call, this difference is noise.  */
  gimple_seq statements = NULL;
  tree length = compute (&statements, MINUS_EXPR, entered, outer);
  insert_before (call, statements);

  gcall *jump = duplicate_call (call, length, MP_MAX_TAIL_CALLS,
                                profile_probability::unlikely ());
  insert_before (jump,
                 build_set_path (path_constant (MP_TRUNCATED_CONTEXT_HASH)));
  insert_before (jump,
                 gimple_build_assign (tail_calls_word (),
                                      path_constant (MP_TRUNCATED_CONTEXT_HASH
                                                     + MP_MAX_TAIL_CALLS)));

  /* The noise becomes MP_MAX_TAIL_CALLS, and then 0.  */
  tree inner = track_call (call, outer);
  statements = NULL;
  length = compute (&statements, MIN_EXPR, length,
                    path_constant (MP_MAX_TAIL_CALLS));
  length = compute (&statements, TRUNC_MOD_EXPR, length,
                    path_constant (MP_MAX_TAIL_CALLS));
  length = compute (&statements, PLUS_EXPR, length, path_constant (1));
  tree word = compute (&statements, PLUS_EXPR, inner, length);
  gimple_seq_add_stmt (&statements,
                       gimple_build_assign (tail_calls_word (), word));
  insert_before (call, statements);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  insert_after_call (&iterator,
                     gimple_build_assign (tail_calls_word (), entered));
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

/* Keep the path in FN.  */

static void
track_calls (function *fn)
{
  auto_vec<gcall *> tracked;
  auto_vec<gcall *> returning_twice;
  /* Whether control can come back by a way that no tracked call prepares.  */
  bool comes_back = false;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      {
        gcall *call = dyn_cast<gcall *> (gsi_stmt (iterator));
        if (call && needs_tracking (call))
          tracked.safe_push (call);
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
  tree outer = comes_back ? load_on_entry (
                   fn, thread_word (MP_TLS_CONTEXT_HASH), "memprof_path")
                          : create_tmp_reg (uint64_type_node, "memprof_path");
  tree entered = NULL_TREE;
  FOR_EACH_BB_FN (block, fn)
    if (bb_has_eh_pred (block))
      {
        gimple_stmt_iterator start = gsi_after_labels (block);
        gsi_insert_before (&start, build_set_path (outer), GSI_SAME_STMT);
      }
  for (gcall *call : tracked)
    {
      if (!comes_back)
        insert_before (call, gimple_build_assign (
                                 outer, thread_word (MP_TLS_CONTEXT_HASH)));
      if (!may_have_to_jump (call))
        track_call (call, outer);
      else
        {
          if (!entered)
            entered = load_on_entry (fn, tail_calls_word (), "memprof_tails");
          track_tail_call (call, outer, entered);
        }
    }
  for (gcall *call : returning_twice)
    {
      gimple_stmt_iterator iterator = gsi_for_stmt (call);
      insert_after_call (&iterator, build_set_path (outer));
    }
  gsi_commit_edge_inserts ();
}

/* Return whether BLOCK or a block within it was inlined from a function that
   is marked for profiling.  */

static bool
holds_marked_code (tree block)
{
  tree origin = inlined_function_outer_scope_p (block)
                    ? block_ultimate_origin (block)
                    : NULL_TREE;
  if (origin && TREE_CODE (origin) == FUNCTION_DECL
      && marked_for_profiling (origin))
    return true;
  for (tree inner = BLOCK_SUBBLOCKS (block); inner;
       inner = BLOCK_CHAIN (inner))
    if (holds_marked_code (inner))
      return true;
  return false;
}

/* Return whether FN is to be instrumented.  Thunks and the wrappers that GCC
   makes are not marked themselves.  */

static bool
wants_instrumenting (function *fn)
{
  if (has_attribute (fn->decl, "naked"))
    return false;
  if (marked_for_profiling (fn->decl))
    return true;
  return is_made_up (fn->decl)
         && (options.values[MP_OPT_GENERATE].given
             || (in_lto_p && holds_marked_code (DECL_INITIAL (fn->decl))));
}

namespace
{

struct instrument_pass : gimple_opt_pass
{
  instrument_pass ()
      : gimple_opt_pass (describe_pass (GIMPLE_PASS, "memprof-instrument"), g)
  {
  }

  bool
  gate (function *fn) override
  {
    return wants_instrumenting (fn);
  }

  unsigned
  execute (function *fn) override
  {
    /* The profiler unwinds through this function.  */
    flag_asynchronous_unwind_tables = flag_unwind_tables = 1;
    free_dominance_info (CDI_DOMINATORS);
    /* First, while the loops can still be analyzed.  */
    if (!has_attribute (fn->decl, "no_profile_instrument_function"))
      count_accesses (fn);
    track_calls (fn);
    mark_virtual_operands_for_renaming (fn);
    return TODO_update_ssa;
  }
};

}

opt_pass *
make_instrument_pass ()
{
  return new instrument_pass;
}

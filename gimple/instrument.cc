/* instrument.cc -- make a function tell the profiler where it is.

   This is the last GIMPLE pass, so it changes no optimization before it.  Each
   thread keeps a hash of its call path.  A call that may allocate becomes

     outer = path;
     path = outer * MP_PATH_MULTIPLIER + STEP;
     CALL;
     path = outer;

   where STEP stands for the call's inline stack.  A landing pad restores the
   path too.  The profiler looks the hash up at each allocation, and unwinds
   the stack only when it has not seen it.  So an allocation costs the same at
   any depth, and no code needs frame pointers.  count.cc adds the
   accesses.  */
#include "gimple/memprof.h"

tree
thread_word (mp_thread_word word)
{
  static const char name[] = "__memprof_thread_v1";
  tree state = remembered (name);
  if (!state)
    {
      state = remember (
          name, declare_external (VAR_DECL, name,
                                  build_array_type_nelts (uint64_type_node,
                                                          MP_THREAD_WORDS)));
      set_decl_tls_model (state, TLS_MODEL_INITIAL_EXEC);
      /* Other functions change it, whatever alias analysis has found.  */
      TREE_THIS_VOLATILE (state) = TREE_ADDRESSABLE (state) = 1;
    }
  return build4 (ARRAY_REF, uint64_type_node, state, size_int (word),
                 NULL_TREE, NULL_TREE);
}

/* Return whether CALL must be on the path.  */

static bool
needs_tracking (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  cgraph_node *node = callee ? cgraph_node::get (callee) : NULL;
  return callee_may_allocate (call) && !gimple_call_must_tail_p (call)
         && !(gimple_call_flags (call) & ECF_RETURNS_TWICE)
         && !(node
              && marked_as_not_allocating (
                  node->ultimate_alias_target ()->decl));
}

/* Return a statement that sets the path to VALUE.  */

static gimple *
build_set_path (tree value)
{
  return gimple_build_assign (thread_word (MP_THREAD_PATH), value);
}

/* Put the call at *ITERATOR on the path, which is OUTER until then.  Load that
   first unless it is LOADED.  */

static void
track_call (gimple_stmt_iterator *iterator, tree outer, bool loaded)
{
  gcall *call = as_a<gcall *> (gsi_stmt (*iterator));
  tree scaled = make_ssa_name (uint64_type_node);
  tree inner = make_ssa_name (uint64_type_node);
  gimple_seq before = NULL;
  if (!loaded)
    gimple_seq_add_stmt (
        &before, gimple_build_assign (outer, thread_word (MP_THREAD_PATH)));
  gimple_seq_add_stmt (
      &before, gimple_build_assign (
                   scaled, MULT_EXPR, outer,
                   build_int_cst (uint64_type_node, MP_PATH_MULTIPLIER)));
  gimple_seq_add_stmt (
      &before,
      gimple_build_assign (
          inner, PLUS_EXPR, scaled,
          build_int_cst (uint64_type_node, (int32_t) add_site (call))));
  gimple_seq_add_stmt (&before, build_set_path (inner));
  gsi_insert_seq_before (iterator, before, GSI_SAME_STMT);
  /* A jump would take this frame off the stack.  */
  gimple_call_set_tail (call, false);
  insert_after_call (iterator, build_set_path (outer));
}

/* Keep the path in FN.  */

static void
track_calls (function *fn)
{
  auto_vec<gcall *> tracked;
  auto_vec<gcall *> returning_twice;
  /* Whether control can come back by a way that no tracked call prepares.  */
  bool load_on_entry = false;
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
          load_on_entry |= stmt_can_throw_internal (fn, gsi_stmt (iterator));
      }
  if (tracked.is_empty ())
    return;

  tree outer = create_tmp_reg (uint64_type_node, "memprof_path");
  load_on_entry |= !returning_twice.is_empty ();
  if (load_on_entry)
    gsi_insert_on_edge (
        single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)),
        gimple_build_assign (outer, thread_word (MP_THREAD_PATH)));
  FOR_EACH_BB_FN (block, fn)
    if (bb_has_eh_pred (block))
      {
        gimple_stmt_iterator start = gsi_after_labels (block);
        gsi_insert_before (&start, build_set_path (outer), GSI_SAME_STMT);
      }
  for (gcall *call : tracked)
    {
      gimple_stmt_iterator iterator = gsi_for_stmt (call);
      track_call (&iterator, outer, load_on_entry);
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

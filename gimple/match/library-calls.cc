/* SPDX-License-Identifier: GPL-3.0-or-later */
/* library-calls.cc -- give a hint to what a call into uninstrumented code
   allocates.

     entered = __memprof_enter (MP_RAW_NO_HINT);
     CALL;
     __memprof_leave (entered);   on return, and while unwinding

   The region is built before the IPA passes, so that it covers whatever they
   inline into it.  From then on __memprof_enter is an allocation function like
   the others.  Where it returns 0 there is nothing to leave, and a tail call
   stays one.  Regions that get no hint are taken out again at the end.  */
#include "gimple/match/library-calls.h"

#include "gimple/support/tail-calls.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"
#include "profile/format/raw.h"

/* Give CALL, which can throw out of its function, a cleanup that does nothing
   yet.  */

static void
add_cleanup (gcall *call)
{
  basic_block block = gimple_bb (call);
  if (!stmt_ends_bb_p (call))
    split_block (block, call);
  basic_block pad = create_empty_bb (block);
  pad->count = profile_count::zero ();
  if (current_loops)
    {
      add_bb_to_loop (pad, current_loops->tree_root);
      loops_state_set (LOOPS_NEED_FIXUP);
    }

  eh_region region = gen_eh_region_cleanup (NULL);
  eh_landing_pad landing = gen_eh_landing_pad (region);
  landing->post_landing_pad = gimple_block_label (pad);
  EH_LANDING_PAD_NR (landing->post_landing_pad) = landing->index;
  add_stmt_to_eh_lp (call, landing->index);
  make_eh_edge (call);
  find_edge (block, pad)->probability = profile_probability::never ();

  gimple_stmt_iterator end = gsi_last_bb (pad);
  gsi_insert_after (&end, gimple_build_resx (region->index), GSI_NEW_STMT);
}

/* Return a call at LOCATION that leaves the region ENTERED.  */

static gcall *
build_leave (tree entered, location_t location)
{
  tree type
      = build_function_type_list (void_type_node, uint64_type_node, NULL_TREE);
  gcall *leave = gimple_build_call (runtime_function (MP_LEAVE_REGION, type),
                                    1, entered);
  gimple_set_location (leave, location);
  return leave;
}

/* Return whether CALL may be a link in an endless chain of tail calls.  */

static bool
may_have_to_jump (gcall *call)
{
  return flag_optimize_sibling_calls && !stmt_ends_bb_p (call)
         && !(gimple_call_flags (call) & ECF_LEAF)
         && find_tail_position (cfun, gsi_for_stmt (call)) == IN_TAIL;
}

gcall *
wrap_in_region (gcall *call, gcall **jump)
{
  location_t location = gimple_location (call);
  tree type = build_function_type_list (uint64_type_node, integer_type_node,
                                        NULL_TREE);
  tree entered = make_ssa_name (uint64_type_node);
  gcall *enter
      = gimple_build_call (runtime_function (MP_ENTER_REGION, type), 1,
                           build_int_cst (integer_type_node, MP_RAW_NO_HINT));
  gimple_call_set_lhs (enter, entered);
  gimple_set_location (enter, location);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_insert_before (&iterator, enter, GSI_SAME_STMT);

  *jump = may_have_to_jump (call)
              ? duplicate_call (call, entered, 0, profile_probability::even ())
              : NULL;

  if (stmt_can_throw_external (cfun, call))
    add_cleanup (call);
  iterator = gsi_for_stmt (call);
  insert_after_call (&iterator, build_leave (entered, location));

  edge successor;
  edge_iterator successors;
  if (stmt_can_throw_internal (cfun, call))
    FOR_EACH_EDGE (successor, successors, gimple_bb (call)->succs)
      if (successor->flags & EDGE_EH)
        gsi_insert_on_edge (successor, build_leave (entered, location));
  gsi_commit_edge_inserts ();
  return enter;
}

/* Return whether STATEMENT calls the function NAME with the constant
   ARGUMENT.  */

static bool
calls_with (gimple *statement, const char *name, unsigned argument)
{
  if (!is_gimple_call (statement) || gimple_call_num_args (statement) != 1)
    return false;
  tree callee = gimple_call_fndecl (statement);
  tree value = gimple_call_arg (statement, 0);
  return callee && tree_fits_uhwi_p (value) && tree_to_uhwi (value) == argument
         && !strcmp (assembler_name (callee), name);
}

/* Remove from FN the calls of NAME with ARGUMENT, which return 0 if anything.
   Return whether there were any.  */

static bool
remove_calls (function *fn, const char *name, unsigned argument)
{
  auto_vec<gimple *> calls;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    FOR_EACH_STATEMENT (iterator, block)
      if (calls_with (gsi_stmt (iterator), name, argument))
        calls.safe_push (gsi_stmt (iterator));

  for (gimple *call : calls)
    {
      tree result = gimple_call_lhs (call);
      tree zero = build_zero_cst (uint64_type_node);
      gimple_stmt_iterator iterator = gsi_for_stmt (call);
      unlink_stmt_vdef (call);
      if (result && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (result))
        {
          gsi_replace (&iterator, gimple_build_assign (result, zero), true);
          continue;
        }
      if (result)
        replace_uses_by (result, zero);
      gsi_remove (&iterator, true);
      release_defs (call);
    }
  return !calls.is_empty ();
}

void
remove_unhinted_regions (function *fn)
{
  if (remove_calls (fn, MP_ENTER_REGION, MP_RAW_NO_HINT))
    remove_calls (fn, MP_LEAVE_REGION, 0);
}

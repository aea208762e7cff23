/* SPDX-License-Identifier: GPL-3.0-or-later */
/* wrap-calls.cc -- put a hint region or marks around a call.

     entered = __memprof_enter (MP_NO_HINT);
     CALL;
     __memprof_leave (entered);   on return, and while unwinding

   A marked call has __memprof_set_marks and __memprof_clear_marks in these
   places.  The pair is built before the IPA passes, so that it covers whatever
   they inline into it.  From then on __memprof_enter is an allocation function
   like the others.  Where the first call returns 0 there is nothing to undo,
   and a tail call stays one.  A pair that the plan has no use for is taken out
   again after the IPA passes.  */
#include "gimple/match/wrap-calls.h"
#include "gimple/support/options.h"

#include "gimple/support/tail-calls.h"
#include "gimple/support/tree-utils.h"
#include "plugin/source/known-allocators.h"
#include "profile/format/abi.h"

/* Return the edge that an exception takes out of BLOCK, or NULL.  */

static edge
find_eh_edge (basic_block block)
{
  edge successor;
  edge_iterator successors;
  FOR_EACH_EDGE (successor, successors, block->succs)
    if (successor->flags & EDGE_EH)
      return successor;
  return NULL;
}

/* Give CALL, which can throw, a cleanup that runs STATEMENT.  A landing pad
   that it has would not do: the unwinder passes over one whose handlers do not
   match.  */

static void
add_cleanup (gcall *call, gimple *statement)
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

  int outer = lookup_stmt_eh_lp (call);
  eh_region region
      = gen_eh_region_cleanup (get_eh_region_from_lp_number (outer));
  eh_landing_pad landing = gen_eh_landing_pad (region);
  landing->post_landing_pad = gimple_block_label (pad);
  EH_LANDING_PAD_NR (landing->post_landing_pad) = landing->index;
  gresx *resume = gimple_build_resx (region->index);
  gimple_stmt_iterator end = gsi_last_bb (pad);
  gsi_insert_after (&end, statement, GSI_NEW_STMT);
  gsi_insert_after (&end, resume, GSI_NEW_STMT);

  profile_probability probability = profile_probability::never ();
  if (edge onward = find_eh_edge (block))
    {
      probability = onward->probability;
      pad->count = onward->count ();
      redirect_edge_pred (onward, pad);
      onward->probability = profile_probability::always ();
      remove_stmt_from_eh_lp (call);
      add_stmt_to_eh_lp (resume, outer);
    }
  add_stmt_to_eh_lp (call, landing->index);
  make_eh_edge (call);
  find_edge (block, pad)->probability = probability;
}

static bool has_thread_state_calls;

/* Return the run-time function NAME of TYPE.  A program that links this unit
   may lack it.  */

static tree
thread_state_function (const char *name, tree type)
{
  tree decl = runtime_function (name, type);
  declare_weak (decl);
  if (mp_setting (&options, MP_OPT_ALLOCATOR) != MP_BUNDLED)
    add_attribute (decl, OWN_MARKS_ATTRIBUTE);
  has_thread_state_calls = true;
  return decl;
}

bool
uses_thread_state ()
{
  return has_thread_state_calls;
}

gcall *
build_enter (const char *name, tree argument, location_t location)
{
  tree type = build_function_type_list (uint64_type_node, TREE_TYPE (argument),
                                        NULL_TREE);
  gcall *enter
      = gimple_build_call (thread_state_function (name, type), 1, argument);
  gimple_call_set_lhs (enter, make_ssa_name (uint64_type_node));
  gimple_set_location (enter, location);
  return enter;
}

gcall *
build_leave (const char *name, gcall *enter, location_t location)
{
  tree type
      = build_function_type_list (void_type_node, uint64_type_node, NULL_TREE);
  gcall *leave = gimple_build_call (thread_state_function (name, type), 1,
                                    gimple_call_lhs (enter));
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

/* Put ENTER before CALL and calls of LEAVE after it, and return ENTER.  Set
 *JUMP to the copy of CALL that stays a tail call, or to NULL.  */

static gcall *
wrap_call (gcall *call, gcall *enter, const char *leave, gcall **jump)
{
  location_t location = gimple_location (call);
  gimple_stmt_iterator iterator = gsi_for_stmt (call);
  gsi_insert_before (&iterator, enter, GSI_SAME_STMT);
  *jump = may_have_to_jump (call)
              ? duplicate_call (call, gimple_call_lhs (enter),
                                build_zero_cst (uint64_type_node),
                                profile_probability::even ())
              : NULL;
  if (stmt_can_throw_external (cfun, call)
      || stmt_can_throw_internal (cfun, call))
    add_cleanup (call, build_leave (leave, enter, location));
  iterator = gsi_for_stmt (call);
  insert_after_call (&iterator, build_leave (leave, enter, location));
  gsi_commit_edge_inserts ();
  return enter;
}

gcall *
wrap_in_region (gcall *call, gcall **jump)
{
  tree hint = build_int_cst (integer_type_node, MP_NO_HINT);
  return wrap_call (
      call, build_enter (MP_ENTER_REGION, hint, gimple_location (call)),
      MP_LEAVE_REGION, jump);
}

gcall *
wrap_in_marks (gcall *call, uint64_t marks, gcall **jump)
{
  tree bits = build_int_cstu (uint64_type_node, marks);
  return wrap_call (call,
                    build_enter (MP_SET_MARKS, bits, gimple_location (call)),
                    MP_CLEAR_MARKS, jump);
}
